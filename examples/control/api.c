// Names its phases, leaves the warm-up out, and times each step as a section.
#include <sampler/sampler.h>
#include <stdio.h>

#include "stages.h"

int main(void) {
  sampler_phase("load");
  load(0.2);

  sampler_phase("solve");
  sampler_pause();
  solve(0.1);  // Warms the caches.
  sampler_resume();
  for (int step = 0; step < 30; ++step) {
    sampler_section_start("step");
    solve(0.01);
    sampler_section_stop("step");
  }
  if (sampler_snapshot(NULL) == SAMPLER_SNAPSHOT_FAILED) fputs("no snapshot\n", stderr);

  sampler_phase("save");
  save(0.1);
  return 0;
}
