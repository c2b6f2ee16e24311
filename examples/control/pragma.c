// Times two sections, one inside the other, with no header and no code to print the result.
#include <unistd.h>

#include "stages.h"

int main(void) {
  for (int frame = 0; frame < 40; ++frame) {
#pragma profile frame start
    load(0.002);
#pragma profile physics start
    solve(0.006);
#pragma profile physics stop
    usleep(5000);
#pragma profile frame stop
  }
  return 0;
}
