/* Most requests only parse. One in a hundred also rebuilds, and then waits for a disk. */
#include "support/programs/timed_work.h"

#include <sampler/sampler.h>

enum { kRequests = 1500, kSlowOneIn = 100 };
static double rebuilding;
static double flushing;

FRAME static void parse(void) { burn_seconds(0.0005); }

FRAME static void rebuild(void) {
  const double before = wall_seconds();
  burn_seconds(0.06);
  rebuilding += wall_seconds() - before;
}

FRAME static void flush(void) {
  const double before = wall_seconds();
  usleep(40000);
  flushing += wall_seconds() - before;
}

FRAME static void handle(int is_slow) {
  sampler_section_start("request");
  parse();
  if (is_slow) rebuild();
  if (is_slow) flush();
  sampler_section_stop("request");
}

FRAME static void between(void) { burn_seconds(0.0003); }

int main(void) {
  for (int request = 1; request <= kRequests; request++) {
    handle(request % kSlowOneIn == kSlowOneIn / 2);
    between();
  }
  print_truth("slow_calls", (double)kRequests / kSlowOneIn);
  print_truth("rebuild", rebuilding);
  print_truth("flush", flushing);
  return 0;
}
