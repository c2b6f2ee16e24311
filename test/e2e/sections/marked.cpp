// Sections marked by pragmas. Prints its own measure of each.
#include <pthread.h>
#include <unistd.h>

#include "scenario.h"

#define PRAGMA(text) _Pragma(#text)
#define START(name, truth) \
  (truth).BeforeStart();   \
  PRAGMA(profile name start)(truth).AfterStart()
#define STOP(name, truth) \
  (truth).BeforeStop();   \
  PRAGMA(profile name stop)(truth).AfterStop()

namespace {

void NestAndOverlap() {
  Truth outer;
  Truth inner;
  Truth late;
  for (int i = 0; i < 10; ++i) {
    START(outer, outer);
    START(inner, inner);
    inside(0.03);
    STOP(inner, inner);
    START(late, late);
    usleep(5000);
    STOP(outer, outer);
    usleep(5000);
    STOP(late, late);
    outside(0.01);
  }
  outer.Print("outer");
  inner.Print("inner");
  late.Print("late");
}

int Descend(int depth) {
#pragma profile descend start
  if (depth == 0) usleep(20000);
  const int levels = depth == 0 ? 1 : 1 + Descend(depth - 1);
#pragma profile descend stop
  return levels;
}

void Recurse() {
  Truth truth;
  for (const int depth : {2, 2, 4993}) {
    START(around, truth);
    Descend(depth);
    STOP(around, truth);
  }
  truth.Print("around");
}

void* Work(void* own_truth) {
  Truth& truth = *static_cast<Truth*>(own_truth);
  START(work, truth);
  for (int i = 0; i < 1000; ++i) {
#pragma profile tiny start
#pragma profile tiny stop
  }
  usleep(2000);
  STOP(work, truth);
  return nullptr;
}

void Threads() {
  constexpr int kAtOnce = 8;
  Truth truths[kAtOnce];
  for (int round = 0; round < 25; ++round) {
    pthread_t threads[kAtOnce];
    for (int i = 0; i < kAtOnce; ++i) pthread_create(&threads[i], nullptr, Work, &truths[i]);
    for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  }
  Truth sum;
  for (const Truth& truth : truths) sum = {sum.least_s + truth.least_s, sum.most_s + truth.most_s};
  sum.Print("work");
}

enum class Leaving { kByStop, kByReturn, kByException };

__attribute__((noinline)) void MaybeLeave(Leaving leaving, Truth& whole_passes) {
  Truth truth = whole_passes;
  START(leaky, truth);
  if (leaving == Leaving::kByReturn) return;
  if (leaving == Leaving::kByException) throw leaving;
  inside(0.02);
  STOP(leaky, truth);
  whole_passes = truth;
}

void LeaveOpen() {
  Truth leaky;
  Truth sound;
  START(sound, sound);
  for (int i = 0; i < 15; ++i) {
    try {
      MaybeLeave(static_cast<Leaving>(i % 3), leaky);
    } catch (Leaving) {
    }
    outside(0.01);
  }
#pragma profile stray stop
  STOP(sound, sound);
  leaky.Print("leaky");
  sound.Print("sound");
}

// The innermost level is left open, so the outermost stop must not be paired with its start.
__attribute__((noinline)) void ThrowFromBelow(int depth, Truth& outermost) {
  Truth unused;
  Truth& truth = depth == 0 ? outermost : unused;
  START(thrown, truth);
  if (depth == 2) throw depth;
  usleep(10000);
  try {
    ThrowFromBelow(depth + 1, outermost);
  } catch (int) {
    if (depth > 0) throw;
  }
  STOP(thrown, truth);
}

void LeaveRecursionOpen() {
  Truth truth;
  ThrowFromBelow(0, truth);
  truth.Print("thrown");
}

void LeaveOpenOften() {
  Truth truth;
  for (int i = 0; i < 3000000; ++i) {
#pragma profile often start
  }
  START(often, truth);
  usleep(10000);
  STOP(often, truth);
  truth.Print("often");
}

}  // namespace

int main(int /*argc*/, char** argv) {
  return RunScenario(argv[1], {{"nest", NestAndOverlap},
                               {"recurse", Recurse},
                               {"threads", Threads},
                               {"leave", LeaveOpen},
                               {"leave-recursion", LeaveRecursionOpen},
                               {"leave-often", LeaveOpenOften}});
}
