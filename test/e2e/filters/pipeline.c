// Loads from a slow pipe, works in a 60/30/10 split, and saves. Prints, as a view in JSON, the CPU
// and wall time that each part of the work really took.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { kParts = 3, kRounds = 4, kLoadDelayUs = 100000, kStepsPerLook = 100000 };
static const double kNsPerSecond = 1e9;

static volatile unsigned long sink;

static double Now(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / kNsPerSecond;
}

__attribute__((always_inline)) static inline void Burn(double seconds) {
  const double end = Now(CLOCK_THREAD_CPUTIME_ID) + seconds;
  while (Now(CLOCK_THREAD_CPUTIME_ID) < end) {
    for (int step = 0; step < kStepsPerLook; ++step) sink += 1;
  }
}

// Called from all parts, so that only whole stacks can tell whose time it is.
__attribute__((noinline)) void shared_helper(double seconds) { Burn(seconds); }

#define PART(name, tenths)                           \
  __attribute__((noinline)) void name(double unit) { \
    shared_helper(unit*(tenths) / 2);                \
    Burn(unit*(tenths) / 2);                         \
  }
PART(sixty, 6)
PART(thirty, 3)
PART(ten, 1)
PART(save, 2)

// Inlined, as a small static function is at -O2.
__attribute__((always_inline)) static inline void load(int request, int reply, double unit) {
  char byte = 0;
  if (write(request, &byte, 1) != 1 || read(reply, &byte, 1) != 1) exit(1);
  shared_helper(unit * 3);
}

int main(int argc, char** argv) {
  const double unit = (argc > 1 ? atof(argv[1]) : 1) / kRounds / 10;
  int replies[2];
  int requests[2];
  if (pipe(replies) != 0 || pipe(requests) != 0) return 1;
  if (fork() == 0) {
    close(requests[1]);
    for (char byte = 0; read(requests[0], &byte, 1) == 1;) {
      usleep(kLoadDelayUs);
      if (write(replies[1], &byte, 1) != 1) break;
    }
    _exit(0);
  }

  void (*const parts[kParts])(double) = {sixty, thirty, ten};
  const char* const names[kParts] = {"sixty", "thirty", "ten"};
  double cpu_s[kParts] = {0};
  double wall_s[kParts] = {0};
  for (int round = 0; round < kRounds; ++round) {
    load(requests[1], replies[0], unit);
    for (int part = 0; part < kParts; ++part) {
      cpu_s[part] -= Now(CLOCK_THREAD_CPUTIME_ID);
      wall_s[part] -= Now(CLOCK_MONOTONIC);
      parts[part](unit);
      cpu_s[part] += Now(CLOCK_THREAD_CPUTIME_ID);
      wall_s[part] += Now(CLOCK_MONOTONIC);
    }
    save(unit);
  }

  printf("{\"summary\": {}, \"rows\": [");
  for (int part = 0; part < kParts; ++part) {
    printf("%s{\"name\": \"%s\", \"cpu\": %f, \"wall\": %f}", part == 0 ? "" : ", ", names[part],
           cpu_s[part], wall_s[part]);
  }
  printf("]}\n");
  return 0;
}
