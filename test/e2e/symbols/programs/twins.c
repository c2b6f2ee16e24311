/* Two functions with the same code, of which only the second runs. */
#include "work.h"

OWN_FRAME void idle(void) { SPIN(); }
OWN_FRAME void working(void) { SPIN(); }

int main(int argc, char** argv) {
  if (argv[argc] != 0) idle();
  FOR_MS(200) working();
}
