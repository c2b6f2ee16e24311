#include <string.h>

#include "work.h"

int main(int argc, char** argv) {
  FOR_MS(600) {
    for (int call = 0; call < kTurns; ++call) {
      __asm__ volatile("" : : "r"(strlen(argv[argc - 1])) : "memory");
    }
  }
}
