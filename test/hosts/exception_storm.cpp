// Throws and rethrows exceptions through frames with destructors, in eight threads at once.
#include <stdexcept>
#include <thread>
#include <vector>

#include "host.h"

constexpr int kThreads = 8, kThrows = 2000, kDepth = 8;

struct Tally {
  int& count;
  ~Tally() { ++count; }
};

NOINLINE static void descend(int depth, int& destroyed) {
  Tally tally{destroyed};
  if (depth == 1) throw std::runtime_error("bottom");
  if (depth > 1) descend(depth - 1, destroyed);
}

static void storm() {
  int destroyed = 0, caught = 0;
  for (int i = 0; i < kThrows; i++) {
    try {
      try {
        descend(kDepth, destroyed);
      } catch (...) {
        throw;
      }
    } catch (const std::runtime_error& error) {
      caught += strcmp(error.what(), "bottom") == 0;
    }
  }
  CHECK(caught == kThrows, "caught %d of %d exceptions", caught, kThrows);
  CHECK(destroyed == kThrows * kDepth, "%d destructors ran, not %d", destroyed, kThrows * kDepth);
}

int main() {
  std::vector<std::thread> threads;
  for (int i = 0; i < kThreads; i++) threads.emplace_back(storm);
  for (auto& thread : threads) thread.join();
  return ok();
}
