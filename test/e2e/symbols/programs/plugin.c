/* Spends half of its time in `run`, and half in a static function of any NAME. */
#include "work.h"

static OWN_FRAME void NAME(void) { SPIN(); }

void run(void) {
  NAME();
  SPIN();
}
