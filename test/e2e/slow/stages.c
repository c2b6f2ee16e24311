/* Very many quick calls, a rest, a few slow calls, and another rest. */
#include "support/programs/timed_work.h"

#include <sampler/sampler.h>

enum { kQuickCalls = 100000, kSlowCalls = 40, kHalfRestUs = 200000 };

FRAME static void handle(double seconds) {
  sampler_section_start("step");
  for (const double end = wall_seconds() + seconds; wall_seconds() < end;) continue;
  sampler_section_stop("step");
}

/* Prints the time of its middle. */
static void rest(const char* name, double start) {
  usleep(kHalfRestUs);
  print_truth(name, wall_seconds() - start);
  usleep(kHalfRestUs);
}

int main(void) {
  const double start = wall_seconds();
  for (int call = 0; call < kQuickCalls; call++) handle(2e-6);
  rest("from", start);
  const double before = wall_seconds();
  for (int call = 0; call < kSlowCalls; call++) handle(0.02);
  print_truth("total", wall_seconds() - before);
  print_truth("calls", kSlowCalls);
  rest("to", start);
  return 0;
}
