// Handles requests. Most are quick, but one in a hundred rebuilds an index and waits for a disk.
//
//   server [REQUESTS]
#include <stdlib.h>
#include <unistd.h>

enum {
  kDefaultRequests = 1500,
  kRequestsPerRebuild = 100,
  kParseSteps = 300000,
  kRebuildSteps = 30000000,
  kFlushMicroseconds = 40000,
};

static volatile unsigned state;

__attribute__((noinline)) static void parse(void) {
  for (int step = 0; step < kParseSteps; ++step) state = state * state + 1;
}

__attribute__((noinline)) static void rebuild_index(void) {
  for (int step = 0; step < kRebuildSteps; ++step) state = state * state + 2;
}

__attribute__((noinline)) static void flush(void) {
  if (usleep(kFlushMicroseconds) != 0) abort();
}

__attribute__((noinline)) void handle(int request) {
  if (request % kRequestsPerRebuild == 0) {
    rebuild_index();
    flush();
  }
  parse();
}

int main(int argc, char** argv) {
  const int requests = argc > 1 ? atoi(argv[1]) : kDefaultRequests;
  for (int request = 1; request <= requests; ++request) handle(request);
  return 0;
}
