/* Spends its time in a function with any SYMBOL. */
#include "work.h"

void hot(void) __asm__(SYMBOL);
OWN_FRAME void hot(void) { SPIN(); }

int main(void) {
  for (int call = 0; call < 100; ++call) hot();
}
