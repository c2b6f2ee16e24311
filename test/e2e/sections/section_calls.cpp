// Sections marked through the header, beside pauses, phases, signals and forks.
#include <pthread.h>
#include <sampler/sampler.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "scenario.h"

namespace {

void Pass(const char* name) { const sampler::ScopedSection section(name); }

void Guard() {
  for (int i = 0; i < 3; ++i) {
    try {
      const sampler::ScopedSection section("guarded");
      throw i;
    } catch (int) {
    }
  }
}

void Names() {
  char name[32];
  for (int i = 0; i < 600; ++i) {
    std::snprintf(name, sizeof name, "name %d", i % 300);
    Pass(name);
  }
  Pass("=1+1\x1b[2J\n\xff");
  Pass("");
  Pass(nullptr);
}

void EndlessNames() {
  char name[32];
  for (int i = 0; i < 50000; ++i) {
    std::snprintf(name, sizeof name, "request %d", i);
    Pass(name);
  }
}

void Pause() {
  Truth truth;
  truth.BeforeStart();
  sampler_section_start("spans");
  truth.AfterStart();
  usleep(20000);
  truth.BeforeStop();
  sampler_pause();
  truth.AfterStop();
  Pass("paused");
  usleep(100000);
  truth.BeforeStart();
  sampler_resume();
  truth.AfterStart();
  usleep(20000);
  truth.BeforeStop();
  sampler_section_stop("spans");
  truth.AfterStop();
  truth.Print("spans");
}

void Reset() {
  Truth truth;
  Pass("forgotten");
  sampler_section_start("spans");
  usleep(100000);
  Pass("spans");
  truth.BeforeStart();
  sampler_reset();
  truth.AfterStart();
  usleep(20000);
  truth.BeforeStop();
  sampler_section_stop("spans");
  truth.AfterStop();
  truth.Print("spans");
}

void* PassOften(void* /*unused*/) {
  for (int i = 0; i < 3000000; ++i) Pass("busy");
  return nullptr;
}

void Snapshots() {
  pthread_t thread;
  pthread_create(&thread, nullptr, PassOften, nullptr);
  for (int phase = 1; phase <= 20; ++phase) {
    for (int i = 0; i < phase; ++i) Pass("step");
    if (phase == 20) pthread_join(thread, nullptr);
    sampler_snapshot(nullptr);
  }
}

volatile std::sig_atomic_t handled = 0;

void Signals() {
  std::signal(SIGALRM, [](int) {
    Pass("shared");
    handled = handled + 1;
  });
  const itimerval often = {{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &often, nullptr);
  long passes = 0;
  for (; handled < 1000; ++passes) Pass("shared");
  std::signal(SIGALRM, SIG_IGN);
  std::printf("%ld\n", passes + handled);
}

void Fork() {
  Pass("parent");
  sampler_section_start("spans");
  usleep(200000);
  Truth truth;
  truth.BeforeStart();
  const pid_t child = fork();
  truth.AfterStart();
  if (child == 0) inside(0.03);
  truth.BeforeStop();
  sampler_section_stop("spans");
  truth.AfterStop();
  if (child == 0) truth.Print("spans");
  wait(nullptr);
}

__attribute__((noinline)) void Begin() { sampler_section_start("apart"); }
__attribute__((noinline)) void End() { sampler_section_stop("apart"); }

void StartAndStopApart() {
  Begin();
  inside(0.1);
  usleep(100000);
  End();
  outside(0.05);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  return RunScenario(argv[1], {{"guard", Guard},
                               {"names", Names},
                               {"endless-names", EndlessNames},
                               {"pause", Pause},
                               {"reset", Reset},
                               {"snapshots", Snapshots},
                               {"signals", Signals},
                               {"fork", Fork},
                               {"apart", StartAndStopApart}});
}
