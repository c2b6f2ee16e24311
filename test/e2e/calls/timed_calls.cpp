// Scenes in which a program times its own functions. The argument names one.
#include "support/programs/timed_work.h"

#include <setjmp.h>
#include <sys/wait.h>
#include <ucontext.h>

#include <string_view>

#include "own_counts.h"

namespace {
jmp_buf jump_target;
ucontext_t scheduler;
ucontext_t coroutines[2];
}  // namespace

extern "C" {

FRAME void tick() {}
FRAME void nap(int microseconds) { usleep(microseconds); }
FRAME void slow_caller() { nap(60'000); }

FRAME void descend(int depth) {
  if (depth > 0) descend(depth - 1);
  if (depth % 5000 == 0) usleep(10'000);
}

FRAME void throw_after_nap() {
  usleep(5000);
  throw 1;
}
FRAME void jump_after_nap() {
  usleep(5000);
  longjmp(jump_target, 1);
}
FRAME void* end_thread_after_nap(void* /*unused*/) {
  usleep(5000);
  pthread_exit(nullptr);
}
FRAME void exit_after_nap() {
  usleep(5000);
  exit(0);
}

FRAME void yield(int coroutine) { swapcontext(&coroutines[coroutine], &scheduler); }

FRAME void tick_often() {
  for (const double end = cpu_seconds() + 0.4; cpu_seconds() < end;) {
    for (int i = 0; i < 10'000; ++i) tick();
  }
}

FRAME void outside() {
  burn_seconds(0.05);
  usleep(30'000);
  tick();
}
FRAME void solve() {
  const double start = wall_seconds();
  print_truth("solve_cpu", burn_seconds(0.05));
  usleep(40'000);
  tick();
  tick();
  print_truth("solve_wall", wall_seconds() - start);
}

FRAME void stage(int ticks) {
  for (int i = 0; i < ticks; ++i) tick();
}

FRAME int split() { return fork(); }
}

namespace {

template <typename Work>
void Time(const char* name, Work work) {
  const double start = wall_seconds();
  work();
  print_truth(name, wall_seconds() - start);
}

void Lengths() {
  Time("nap", [] {
    for (int i = 0; i < 100; ++i) nap(1000);
    Time("slowest_nap", slow_caller);
    for (int i = 0; i < 100; ++i) nap(1000);
  });
  Time("descend", [] { descend(10'000); });
}

// Each is followed by a long wait, which belongs to no call.
void AbruptEnds() {
  Time("throw_after_nap", [] {
    try {
      throw_after_nap();
    } catch (int) {
    }
  });
  usleep(50'000);
  Time("jump_after_nap", [] {
    if (setjmp(jump_target) == 0) jump_after_nap();
  });
  usleep(50'000);
  Time("end_thread_after_nap",
       [] { pthread_join(start_named_thread("ender", end_thread_after_nap, nullptr), nullptr); });
  usleep(50'000);
  exit_after_nap();
}

void YieldForGood(int coroutine) {
  for (;;) yield(coroutine);
}

void Coroutines() {
  static char stacks[2][64 * 1024];
  for (int i = 0; i < 2; ++i) {
    getcontext(&coroutines[i]);
    coroutines[i].uc_stack = {.ss_sp = stacks[i], .ss_flags = 0, .ss_size = sizeof stacks[i]};
    makecontext(&coroutines[i], reinterpret_cast<void (*)()>(YieldForGood), 1, i);
  }
  for (int i = 0; i < 30'000; ++i) swapcontext(&scheduler, &coroutines[i % 2]);
}

void CollectIn() {
  const auto stay_outside = [](void*) -> void* {
    outside();
    return nullptr;
  };
  const pthread_t other = start_named_thread("other", stay_outside, nullptr);
  for (int i = 0; i < 3; ++i) {
    outside();
    solve();
  }
  pthread_join(other, nullptr);
}

void Stages() {
  for (int i = 1; i <= 2; ++i) {
    tick();
    stage(10 * i);
  }
  tick();
}

void Fork() {
  stage(5);
  const pid_t child = split();
  stage(child == 0 ? 7 : 3);
  if (child == 0) exit(0);
  int status = -1;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

void ShortThreads() {
  const auto work = [](void*) -> void* {
    stage(3);
    return nullptr;
  };
  for (int i = 0; i < 500; ++i) pthread_join(start_named_thread("brief", work, nullptr), nullptr);
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::string_view scene = arguments[1];
  if (scene == "lengths") Lengths();
  if (scene == "abrupt") AbruptEnds();
  if (scene == "coroutines") Coroutines();
  if (scene == "hot") tick_often();
  if (scene == "collect") CollectIn();
  if (scene == "stages") Stages();
  if (scene == "fork") Fork();
  if (scene == "threads") ShortThreads();
}
