#include "work.h"

static volatile int sink;

static inline __attribute__((always_inline)) void unused_step(void) { sink = sink * 3 + 1; }

#define TIMES_8(code) code code code code code code code code

/* Discarded, it counts from address 0 and is long enough to reach past all other code. */
void unused(void) { TIMES_8(TIMES_8(TIMES_8(unused_step(); sink = 1; unused_step();))) }

static inline __attribute__((always_inline)) void inlined_loop(void) { SPIN(); /* The hot line. */ }

/* Not static, or GCC puts it first and ends its DWARF 4 range list with an empty range at 0. */
OWN_FRAME void hot(void) { inlined_loop(); }

int main(void) { FOR_MS(200) hot(); }
