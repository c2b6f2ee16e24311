#include "runtime/sampling/path_runner.h"

#include <algorithm>
#include <bit>

#include "runtime/sampling/record_pool.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/own_work.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

// Reading a thread's clocks takes half a microsecond. A shorter stretch than this is taken to be
// running, and the next reading makes up for it if it wasn't.
constexpr Nanoseconds kShortestMeasuredStretch = 20 * kNsPerUs;

// Less than this off the core is only the order in which two clocks were read.
constexpr Nanoseconds kShortestPause = 2 * kNsPerUs;

// A sample gets at most its weight and this part of it more, which makes up for ticks that missed
// the path by chance. On a crowded core they can miss a thread throughout. That time must not go to
// another's samples, so it piles up, and is "[unsampled]" beyond so many periods.
constexpr Nanoseconds kWeightPerExtraWeight = 4;
constexpr Nanoseconds kMostPeriodsCarried = 8;

// A parent that was blocked this shortly before it learnt of a child's end may have waited for it.
constexpr Nanoseconds kLongestWayToReap = 10 * kNsPerMs;

SAMPLER_PER_PROCESS std::atomic<StepId> g_last_step_id{0};

}  // namespace

StepId NewStepId() { return g_last_step_id.fetch_add(1, std::memory_order_relaxed) + 1; }

PathRunner::PathRunner(ThreadRecord* record) {
  if (!g_path_plan.is_followed || record == nullptr || !MayCallFor(Purpose::kProfiling)) return;
  const unsigned version = record->path.version.load(std::memory_order_relaxed);
  if (version % 2 != 0) return;
  record->path.version.store(version + 1, std::memory_order_relaxed);
  std::atomic_thread_fence(std::memory_order_acq_rel);  // For handlers, and for the collector.
  record_ = record;
}

PathRunner::~PathRunner() {
  if (record_ == nullptr) return;
  state().version.store(state().version.load(std::memory_order_relaxed) + 1,
                        std::memory_order_release);
}

void PathRunner::BeginThread() {
  const Nanoseconds now = Now();
  RestartClocks(now);
  const Handoff& creator = state().from_creator;
  if (creator.time == 0) return;
  token() = creator.token;
  token().waking_ns += now - creator.time;
}

void PathRunner::BeginProcess(Nanoseconds start) {
  token() = {.running_ns = position().settled_at - start};
  Flush();
}

void PathRunner::RestartClocks(Nanoseconds now) {
  const Nanoseconds stretch_ns = now - std::exchange(position().settled_at, now);
  position().settled_cpu_ns += stretch_ns;
  position().taken_at = now;
  if (stretch_ns < kShortestMeasuredStretch) return;
  position().settled_cpu_ns = OwnCpuTime();
  state().sleeps = OwnUsage().voluntary_switches;
}

void PathRunner::Settle(Nanoseconds now, PathMessage::Kind wait) {
  const Nanoseconds from = position().settled_at;
  const Nanoseconds stretch_ns = std::max<Nanoseconds>(now - from, 0);
  position().settled_at += stretch_ns;

  Nanoseconds cpu_ns = position().settled_cpu_ns + stretch_ns;
  // By its id, which fails in the child of a vfork.
  if (stretch_ns >= kShortestMeasuredStretch) cpu_ns = ThreadCpuTime(record_->tid).value_or(cpu_ns);
  const Nanoseconds ran_ns = cpu_ns - position().settled_cpu_ns;
  Nanoseconds paused_ns = std::min(stretch_ns - ran_ns, stretch_ns);
  if (paused_ns < kShortestPause) paused_ns = 0;
  position().settled_cpu_ns = std::max(cpu_ns, position().settled_cpu_ns);
  token().running_ns += stretch_ns - paused_ns;
  if (paused_ns == 0) return;

  const std::int64_t sleeps = OwnUsage().voluntary_switches;
  if (std::exchange(state().sleeps, sleeps) == sleeps) {
    token().preempted_ns += paused_ns;
    return;
  }
  token().blocked_ns += paused_ns;
  state().slept_from = from;
  state().slept_until = now;
  const bool was_seen = state().seen_blocked_at.load(std::memory_order_relaxed) >= from;
  if (was_seen || token().blocked_ns >= g_path_plan.most_carried_ns) {
    AddStep(wait, token().blocked_ns, token().blocked_ns, from);
  }
}

void PathRunner::AddSample(const SampleHeader& sample) {
  Settle(sample.time);
  state().sampled_before_at = std::exchange(state().sampled_at, sample.time);
  ShedUnsampledTime(sample.weight);
  if (token().preempted_ns >= g_sampling.timer_period / 2) {
    AddStep(PathMessage::kPreempted, token().preempted_ns, token().preempted_ns, sample.time);
  }
  const Nanoseconds most_ns = sample.weight + sample.weight / kWeightPerExtraWeight;
  AddStep(PathMessage::kSampled, token().running_ns, std::min(token().running_ns, most_ns),
          sample.time);
}

// It leaves half of what may be carried, so that it isn't due again at once.
void PathRunner::ShedUnsampledTime(Nanoseconds sampled_ns) {
  const Nanoseconds most_ns = kMostPeriodsCarried * g_sampling.timer_period;
  const Nanoseconds unsampled_ns = token().running_ns - sampled_ns;
  if (unsampled_ns <= most_ns) return;
  AddStep(PathMessage::kUnsampled, token().running_ns, unsampled_ns - most_ns / 2, 0);
}

Handoff PathRunner::Give() {
  Settle(Now());
  ShedUnsampledTime(0);
  // Or else the next sample, of another thread, would get it.
  if (token().preempted_ns >= g_sampling.timer_period) {
    AddStep(PathMessage::kPreempted, token().preempted_ns, token().preempted_ns,
            position().taken_at);
  }
  return {token(), position().settled_at};
}

void PathRunner::Take(const Handoff& handoff) {
  // It has been running for a whole period since, so it was busy with something else.
  if (state().sampled_before_at > handoff.time) return;
  const Nanoseconds from = position().settled_at;
  const Nanoseconds now = Now();
  RestartClocks(now);
  token() = handoff.token;
  token().waking_ns += now - handoff.time;
  const bool was_seen = state().seen_blocked_at.load(std::memory_order_relaxed) >= from;
  if (was_seen || token().waking_ns >= g_sampling.timer_period) {
    AddStep(PathMessage::kWaking, token().waking_ns, token().waking_ns, from);
  }
}

void PathRunner::KeepSeenWait(PathMessage::Kind kind) { Settle(Now(), kind); }

bool PathRunner::HasSleptSinceSettled() const {
  return OwnUsage().voluntary_switches != state().sleeps;
}

void PathRunner::Flush() {
  const Nanoseconds from = position().settled_at;
  Settle(Now());
  const auto flush = [&](PathMessage::Kind kind, Nanoseconds& carried_ns, Nanoseconds seen_from) {
    if (carried_ns > 0) AddStep(kind, carried_ns, carried_ns, seen_from);
  };
  flush(PathMessage::kBlocked, token().blocked_ns, from);
  flush(PathMessage::kWaking, token().waking_ns, kNever);
  flush(PathMessage::kPreempted, token().preempted_ns, position().taken_at);
  flush(PathMessage::kUnsampled, token().running_ns, 0);
}

void PathRunner::Mark(PathMessage::Kind kind, pid_t child) {
  Send({.kind = kind, .previous = token().step, .time = Now(), .child = child});
}

void PathRunner::MarkReaped(pid_t child, Nanoseconds call_began_at) {
  if (std::exchange(state().reaped_child, child) == child) return;  // One wait calls another.
  Flush();
  const Nanoseconds now = position().settled_at;
  // A parent may wait in any call, and fetch the child's status afterwards.
  const bool has_slept = now - state().slept_until < kLongestWayToReap;
  Send({.kind = PathMessage::kReap,
        .previous = token().step,
        .time = now,
        .seen_from = has_slept ? std::min(state().slept_from, call_began_at) : call_began_at,
        .seen_until = now,
        .child = child});
}

// If the ring is full, the token goes on carrying the time.
void PathRunner::AddStep(PathMessage::Kind kind, Nanoseconds& carried_ns, Nanoseconds duration,
                         Nanoseconds seen_from) {
  if (g_sampling.recording.load(std::memory_order_relaxed)) {
    // A bare clone shares its parent's record, and must keep out of its ring.
    if (record_->tid != ThreadId()) return;
    const Nanoseconds now = position().settled_at;
    const PathMessage step{.kind = kind,
                           .id = NewStepId(),
                           .previous = token().step,
                           .time = now - token().carried_ns(),
                           .duration = duration,
                           .seen_from = seen_from,
                           .seen_until = now,
                           .taken_at = position().taken_at};
    if (!Send(step)) return;
    token().step = step.id;
  }
  carried_ns -= duration;
}

bool PathRunner::Send(const PathMessage& message) {
  const SignalsBlocked blocked;  // The ring has room for one writer.
  const SampleHeader header{.is_path_message = true};
  if (!record_->ring.Push(std::bit_cast<SampleHeaderWords>(header),
                          std::bit_cast<PathMessageWords>(message))) {
    return false;
  }
  RequestAttention(*record_);
  return true;
}

ThreadRecord* RecordForPath() { return t_does_own_work ? nullptr : t_record; }

void BeforeChildStarts() {
  if (PathRunner runner{RecordForPath()}) runner.Flush();
}

void NoteChildStarted(pid_t child) {
  if (PathRunner runner{RecordForPath()}) runner.Mark(PathMessage::kSpawn, child);
}

void NotePathEnds() {
  if (PathRunner runner{t_record}) {
    runner.Flush();
    runner.Mark(PathMessage::kExit);
  }
}

}  // namespace sampler::runtime
