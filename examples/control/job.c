// A program that knows nothing of Sampler. After each stage it says so and waits for Enter.
#include <stdio.h>

#include "stages.h"

static void finish(const char* stage) {
  puts(stage);
  fflush(stdout);
  getchar();
}

int main(void) {
  load(0.4);
  finish("load");
  solve(0.4);
  finish("solve");
  save(0.4);
  finish("save");
  return 0;
}
