// Controls its own profile through the header, in the way that its argument names.
#include "support/programs/timed_work.h"

#include <sampler/sampler.h>

void moncontrol(int mode);

FRAME void first(double seconds) { burn_seconds(seconds); }
FRAME void second(double seconds) { burn_seconds(seconds); }
FRAME void third(double seconds) { burn_seconds(seconds); }

static int snapshots(void) {
  first(0.25);
  int failures = sampler_snapshot("one");
  second(0.25);
  failures += sampler_snapshot("two");
  third(0.25);
  return failures + sampler_snapshot(NULL);
}

static int phases(void) {
  char name[] = "load";
  sampler_phase(name);
  strcpy(name, "save");
  first(0.1);
  sampler_phase(name);
  second(0.1);
  return 0;
}

static void set_recording(int on) { on ? sampler_resume() : sampler_pause(); }

static int pauses(void (*record)(int)) {
  first(0.1);
  record(0);
  record(0);
  second(0.1);
  record(1);
  third(0.1);
  return 0;
}

static int reset(void) {
  second(0.1);
  sampler_reset();
  first(0.1);
  third(0.1);
  return 0;
}

static int burst(void) {
  int failures = 0;
  for (int i = 0; i < 1000; ++i) {
    first(0.0003);
    if (sampler_snapshot(NULL) != SAMPLER_SNAPSHOT_WRITTEN) ++failures;
  }
  printf("%f\n", cpu_seconds());
  return failures != 0;
}

static void* call_everything(void* failed) {
  for (int i = 0; i < 25; ++i) {
    sampler_section_start("round");
    sampler_phase("busy");
    if (sampler_snapshot(NULL) != SAMPLER_SNAPSHOT_WRITTEN) *(int*)failed = 1;
    sampler_resume();
    sampler_section_stop("round");
  }
  return NULL;
}

static int threads(void) {
  enum { kThreads = 4 };
  pthread_t threads[kThreads];
  int failed[kThreads] = {0};
  int failures = 0;
  for (int i = 0; i < kThreads; ++i) pthread_create(&threads[i], NULL, call_everything, &failed[i]);
  for (int i = 0; i < kThreads; ++i) {
    pthread_join(threads[i], NULL);
    failures += failed[i];
  }
  return failures;
}

// Takes away the folder that SAMPLER_OUTPUT names.
static int no_folder(void) {
  if (unlink("out/keep") != 0 || rmdir("out") != 0) return -1;
  return sampler_snapshot(NULL);
}

int main(int argc, char** argv) {
  const char* scenario = argv[argc - 1];
  if (strcmp(scenario, "snapshots") == 0) return snapshots();
  if (strcmp(scenario, "phases") == 0) return phases();
  if (strcmp(scenario, "pause") == 0) return pauses(set_recording);
  if (strcmp(scenario, "moncontrol") == 0) return pauses(moncontrol);
  if (strcmp(scenario, "reset") == 0) return reset();
  if (strcmp(scenario, "burst") == 0) return burst();
  if (strcmp(scenario, "threads") == 0) return threads();
  if (strcmp(scenario, "no-folder") == 0) return no_folder();
  return -1;
}
