// Sections marked through the header, beside pauses, phases, signals and forks.
#include <pthread.h>
#include <sampler/sampler.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <string>
#include <thread>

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
  Pass("=1+1\x1b[2J\n\xc2\x9bK\xff");
  char name[32];
  for (int i = 0; i < 600; ++i) {
    std::snprintf(name, sizeof name, "name %d", i % 300);
    Pass(name);
  }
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

// 90 short passes and 10 long ones. Prints the bounds of the shortest, median, 99th and longest.
void Lengths() {
  std::array<Truth, 100> passes;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    passes[i].BeforeStart();
    sampler_section_start("varied");
    passes[i].AfterStart();
    usleep(i % 10 == 0 ? 20000 : 1000);
    passes[i].BeforeStop();
    sampler_section_stop("varied");
    passes[i].AfterStop();
  }
  auto by_least = passes;
  std::ranges::sort(by_least, {}, &Truth::least_s);
  std::ranges::sort(passes, {}, &Truth::most_s);
  for (const auto& [column, rank] :
       {std::pair{"min_s", 0}, {"median_s", 49}, {"p99_s", 98}, {"max_s", 99}}) {
    Truth{by_least[rank].least_s, passes[rank].most_s}.Print(column);
  }
}

void PassThroughMany() {
  for (int i = 0; i < 20; ++i) Pass(std::to_string(i).c_str());
}

void ManyThreads() {
  for (int i = 0; i < 3000; ++i) std::thread(PassThroughMany).join();
}

void ThreadsAtOnce() {
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) thread = std::jthread(PassThroughMany);
}

// Its destructor runs in every round, the last of them after the profiler has let the thread go.
pthread_key_t lingering_key;

void Linger(void* value) {
  Pass("late");
  pthread_setspecific(lingering_key, value);
}

void LateInLife() {
  pthread_key_create(&lingering_key, Linger);
  for (int i = 0; i < 100; ++i) std::thread(pthread_setspecific, lingering_key, "").join();
  std::atexit([] { Pass("exit handler"); });
  pthread_exit(nullptr);
}

void StopWhilePaused() {
  Truth truth;
  truth.BeforeStart();
  sampler_section_start("cut_short");
  truth.AfterStart();
  usleep(30000);
  truth.BeforeStop();
  sampler_pause();
  truth.AfterStop();
  usleep(50000);
  sampler_section_stop("cut_short");
  truth.Print("cut_short");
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
                               {"lengths", Lengths},
                               {"many-threads", ManyThreads},
                               {"threads-at-once", ThreadsAtOnce},
                               {"late", LateInLife},
                               {"stop-paused", StopWhilePaused},
                               {"apart", StartAndStopApart}});
}
