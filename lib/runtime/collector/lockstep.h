// Tells whether a thread's loop keeps step with the kernel's tick, which then finds it at the same
// few points every time.
#pragma once

#include "runtime/sampling/tick_history.h"

namespace sampler::runtime {

struct TickWindow {
  std::int64_t end = 0;  // The first tick after it.
  std::int64_t ticks = 0;
  double expected_samples = 0;  // By the CPU time that the thread used in it.
};

enum class Lockstep {
  kNone,
  kManyPoints,  // The same ones, but enough for rough shares.
  kFewPoints,
  kNoPoints,  // The thread runs between ticks, unless it has blocked the signal.
};

// What a thread did over some seconds, in periods of the timer.
struct TickTally {
  double periods = 0;
  double running = 0;
  double ready = 0;
  double sampled = 0;
  double sleeps = 0;
  bool waits_for_deadlines = false;
};

// On a crowded core, a loop's turns begin and end at ticks. It has no fixed points then, but its
// samples are as unfair, which shows in their number unless the errors cancel.
bool IsLedByTick(const TickTally& tally);

// A thread that `was_in_step` gets the benefit of the doubt.
Lockstep FindLockstep(const TickHistory& history, TickWindow window, bool was_in_step);

}  // namespace sampler::runtime
