#include <stdlib.h>

enum { kTurns = 60000000, kSizes = 64, kLive = 256 };

int main(void) {
  static void* blocks[kLive];
  for (size_t turn = 0; turn < kTurns; turn++) {
    free(blocks[turn % kLive]);
    blocks[turn % kLive] = malloc(16 * (1 + turn * 7 % kSizes));
    __asm__ volatile("" : : "r"(blocks[turn % kLive]) : "memory");
  }
  return 0;
}
