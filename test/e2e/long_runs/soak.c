/* Usage: soak STEP...
 * Takes each step in turn: "wander=SECONDS" under ever new call paths, "window=SECONDS" under two
 * known functions, "snapshot", "reset", or a shell command after "!". */
#include "support/programs/timed_work.h"

#include <sampler/sampler.h>

enum { kDepth = 300, kWindowDepth = 8 };

FRAME void descend(int depth);
FRAME void left(int depth) { descend(depth); }
FRAME void right(int depth) { descend(depth); }

FRAME void descend(int depth) {
  if (depth == 0) {
    spin_steps(500000);
  } else {
    (rand() % 2 == 0 ? left : right)(depth - 1);
  }
}

static double descend_for(double seconds, int depth) {
  const double start = cpu_seconds();
  while (cpu_seconds() - start < seconds) descend(depth);
  return cpu_seconds() - start;
}

FRAME void wander(double seconds) { print_truth("wander", descend_for(seconds, kDepth)); }
FRAME void parse(double seconds) { print_truth("parse", descend_for(seconds, kWindowDepth)); }
FRAME void reply(double seconds) { print_truth("reply", descend_for(seconds, kWindowDepth)); }

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    double seconds = 0;
    if (sscanf(argv[i], "wander=%lf", &seconds) == 1) {
      wander(seconds);
    } else if (sscanf(argv[i], "window=%lf", &seconds) == 1) {
      parse(seconds / 4);
      reply(seconds * 3 / 4);
    } else if (strcmp(argv[i], "snapshot") == 0) {
      sampler_snapshot("");
    } else if (strcmp(argv[i], "reset") == 0) {
      sampler_reset();
    } else if (argv[i][0] != '!' || system(argv[i] + 1) != 0) {
      return 2;
    }
  }
  return 0;
}
