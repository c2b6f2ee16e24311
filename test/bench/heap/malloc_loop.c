// Allocates and frees small blocks, and prints the nanoseconds a pair of its fastest round.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { kRounds = 40, kPairsPerRound = 200000, kLiveBlocks = 64 };

static double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void) {
  static void* blocks[kLiveBlocks];
  double fastest_ns = 0;
  for (int round = 0; round < kRounds; ++round) {
    const double start_ns = now_ns();
    for (size_t pair = 0; pair < kPairsPerRound; ++pair) {
      free(blocks[pair % kLiveBlocks]);
      blocks[pair % kLiveBlocks] = malloc(16 + pair % kLiveBlocks * 2);
    }
    const double pair_ns = (now_ns() - start_ns) / kPairsPerRound;
    if (round == 0 || pair_ns < fastest_ns) fastest_ns = pair_ns;
  }
  printf("%.3f\n", fastest_ns);
  return 0;
}
