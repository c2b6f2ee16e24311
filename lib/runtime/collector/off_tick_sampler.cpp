#include "runtime/collector/off_tick_sampler.h"

#include "runtime/signals/nudges.h"
#include "runtime/signals/own_signal.h"
#include "runtime/sys/random.h"
#include "runtime/unwind/syscall_gates.h"

namespace sampler::runtime {
namespace {

// A quick loop shows in the shortest. The longest leaves room for the ticks since the last look.
constexpr std::array<std::int64_t, 3> kWindowTicks = {48, 128, TickHistory::kTicks - 6};
constexpr std::int64_t kTicksBetweenExaminations = 12;

// Outside these shares of a core, a thread isn't worth the cost, or has no time to sleep.
constexpr double kLeastCpuShare = 0.005;
constexpr double kMostCpuShare = 0.99;

constexpr std::int64_t kFewestSleeps = 5;
constexpr Nanoseconds kPatienceBeforeRelease = 2 * kNsPerSecond;

constexpr Nanoseconds kLongestTally = 10 * kNsPerSecond;
constexpr Nanoseconds kSamplesPerTaskClock = 50;

// 0 if samples at this period soon return to the same points of a loop, and more the better they
// spread over it.
Nanoseconds SpreadOver(Nanoseconds cycle_ns, Nanoseconds period) {
  constexpr Nanoseconds kSamplesTried = 16;
  Nanoseconds closest = kNever;
  for (Nanoseconds samples = 1; samples <= kSamplesTried; ++samples) {
    const Nanoseconds offset = samples * period % cycle_ns;
    closest = std::min(closest, samples * std::min(offset, cycle_ns - offset));
  }
  return closest;
}

// Near the timer's period, and out of step with the thread's CPU time from one sleep to the next.
Nanoseconds OddPeriod(const OffTick& state) {
  constexpr int kDraws = 8;
  const OffTick::Reading& first = state.readings.front();
  const OffTick::Reading& last = state.readings.back();
  const Nanoseconds cycle_ns =
      1 + (last.cpu_ns - first.cpu_ns) / std::max<std::int64_t>(last.sleeps - first.sleeps, 1);
  const Nanoseconds range = g_sampling.timer_period / 4;
  std::array<Nanoseconds, kDraws> periods{};
  Nanoseconds seed = Now();
  for (Nanoseconds& period : periods)
    period = g_sampling.timer_period - range / 2 + RandomBelow(range, ++seed);
  return std::ranges::max(periods, {},
                          [&](Nanoseconds period) { return SpreadOver(cycle_ns, period); });
}

Registers RegistersAt(const KernelStop& stop) {
  Registers registers;
  registers.Set(kPc, stop.pc);
  registers.Set(kSp, stop.sp);
  return registers;
}

}  // namespace

void OffTickSampler::Examine(LiveThread& thread) {
  OffTick& state = thread.off_tick;
  const bool has_asked_for_task_clock =
      g_sampling.task_clock_period != 0 && thread.events.task_clock.is_open();
  if (thread.record == nullptr || !thread.record->timer.exists() || !g_sampling.recording ||
      has_asked_for_task_clock)
    return state.readings.clear();
  const Nanoseconds now = thread.looked_at;
  if (!state.readings.empty() &&
      now - state.readings.back().time < kTicksBetweenExaminations * g_sampling.tick)
    return;
  if (state.readings.size() > TickHistory::kTicks / kTicksBetweenExaminations)
    state.readings.erase(state.readings.begin());
  state.readings.push_back({now, thread.totals[Totals::kCpuNs], thread.totals[Totals::kReadyNs],
                            thread.record->ticks.periods(), thread.record->voluntary_switches});
  VaryTaskClock(thread);
  if (IsCrowdedIntoStep(thread)) return;

  for (auto ticks = kWindowTicks.rbegin(); ticks != kWindowTicks.rend(); ++ticks) {
    Nanoseconds since = 0;
    const Lockstep lockstep = Judge(thread, *ticks, since);
    if (lockstep == Lockstep::kNone) continue;
    state.in_step_at = now;
    if (!state.is_in_step) {
      state.misled_since = lockstep == Lockstep::kManyPoints ? kNever : since;
      state.is_in_step = true;
    }
    Engage(thread);
    // A drifting loop can seem to be in step for a short while.
    const bool is_certain = ticks == kWindowTicks.rbegin() || lockstep == Lockstep::kNoPoints;
    if (state.is_fragile && !thread.events.task_clock.is_open() && is_certain) NoteLockstep(thread);
    return;
  }
  if (state.is_in_step && now - state.in_step_at > kPatienceBeforeRelease) Release(thread);
}

// Nudges are no help here: most would find the thread waiting for a core.
bool OffTickSampler::IsCrowdedIntoStep(LiveThread& thread) {
  OffTick& state = thread.off_tick;
  const OffTick::Reading& last = state.readings.back();
  if (state.readings.size() == 1 || last.time - state.long_ago.time > kLongestTally)
    state.long_ago = last;
  const OffTick::Reading& first = state.long_ago;
  const auto in_periods = [](Nanoseconds time) {
    return static_cast<double>(time) / static_cast<double>(g_sampling.timer_period);
  };
  if (!IsLedByTick({.periods = in_periods(last.time - first.time),
                    .running = in_periods(last.cpu_ns - first.cpu_ns),
                    .ready = in_periods(last.ready_ns - first.ready_ns),
                    .sampled = static_cast<double>(last.timer_periods - first.timer_periods),
                    .sleeps = static_cast<double>(last.sleeps - first.sleeps),
                    .waits_for_deadlines = state.waits_for_deadlines})) {
    return false;
  }
  state.in_step_at = last.time;
  if (!std::exchange(state.is_in_step, true)) state.misled_since = first.time;
  if (!thread.record->is_nudged && !UseTaskClock(thread)) NoteLockstep(thread);
  return true;
}

// Any one period could itself be in step with the CPU time of the loop.
void OffTickSampler::VaryTaskClock(LiveThread& thread) {
  const OffTick::Reading& last = thread.off_tick.readings.back();
  Nanoseconds& changed_at = thread.off_tick.cpu_at_new_period_ns;
  if (thread.events.wanted_period == 0 ||
      last.cpu_ns - changed_at < kSamplesPerTaskClock * g_sampling.timer_period)
    return;
  changed_at = last.cpu_ns;
  thread.events.wanted_period = OddPeriod(thread.off_tick);
  PerfEvents::ChangePeriod(thread);
}

Lockstep OffTickSampler::Judge(const LiveThread& thread, std::int64_t ticks,
                               Nanoseconds& since) const {
  const std::vector<OffTick::Reading>& readings = thread.off_tick.readings;
  const OffTick::Reading& last = readings.back();
  since = last.time - ticks * g_sampling.tick;
  const auto first =
      std::find_if(readings.rbegin(), readings.rend(),
                   [&](const OffTick::Reading& reading) { return reading.time <= since; });
  if (first == readings.rend()) return Lockstep::kNone;
  const auto cpu_ns = static_cast<double>(last.cpu_ns - first->cpu_ns);
  const double share = cpu_ns / static_cast<double>(last.time - first->time);
  if (share < kLeastCpuShare || share > kMostCpuShare) return Lockstep::kNone;

  const double expected =
      share * static_cast<double>(last.time - since) / static_cast<double>(g_sampling.timer_period);
  const Lockstep lockstep =
      FindLockstep(thread.record->ticks, {last.time / g_sampling.tick, ticks, expected},
                   thread.off_tick.is_in_step);
  if (lockstep == Lockstep::kNoPoints && !SleepsWithSignalOpen(thread)) return Lockstep::kNone;
  since = first->time;
  return lockstep;
}

bool OffTickSampler::SleepsWithSignalOpen(const LiveThread& thread) const {
  const std::string status = proc_.ReadStatus(thread.tid);
  const std::vector<std::uint32_t> sleeps = StatusIds(status, "voluntary_ctxt_switches");
  return !sleeps.empty() && sleeps[0] - thread.record->voluntary_switches >= kFewestSleeps &&
         (StatusBits(status, "SigPnd") & OwnSignalBit()) == 0;
}

bool OffTickSampler::UseTaskClock(LiveThread& thread) {
  if (thread.events.task_clock.is_open()) return true;
  thread.events.wanted_period = OddPeriod(thread.off_tick);
  perf_events_.Update(thread);
  if (thread.events.task_clock.is_open()) {
    DropTickSamples(thread);
  } else {
    thread.events.wanted_period = 0;
  }
  return thread.events.task_clock.is_open();
}

void OffTickSampler::Engage(LiveThread& thread) {
  if (std::ranges::count(nudged_, thread.tid) != 0 || UseTaskClock(thread)) return;
  // A call that a nudge cuts short can be taken up again only with its arguments.
  thread.off_tick.is_fragile |= !kSyscallsKeepArguments;
  if (!thread.off_tick.is_fragile) nudged_.push_back(thread.tid);
}

void OffTickSampler::Release(LiveThread& thread) {
  thread.off_tick.is_in_step = false;
  thread.events.wanted_period = 0;
  perf_events_.Update(thread);
}

// The time that they stood for is left to the later samples, or if it is much, to [unsampled].
void OffTickSampler::DropTickSamples(LiveThread& thread) {
  const Nanoseconds since = std::exchange(thread.off_tick.misled_since, kNever);
  if (since != kNever)
    recording_.samples.VoidRunningRows(recording_.ledger.AccountOf(thread.thread), since);
}

void OffTickSampler::Nudge() {
  std::erase_if(nudged_, [this](pid_t tid) {
    LiveThread* thread = FindThread(threads_, tid);
    if (thread == nullptr || thread->record == nullptr) return true;
    const bool goes_on = NudgeIfRunning(*thread);
    if (!goes_on) thread->record->is_nudged = false;
    return !goes_on;
  });
  // One in each period, anywhere in it.
  const Nanoseconds now = Now();
  const Nanoseconds period = g_sampling.timer_period;
  next_nudge_ =
      (std::max(next_nudge_, now - period) / period + 1) * period + RandomBelow(period, now);
}

// Returns whether to go on with the thread.
bool OffTickSampler::NudgeIfRunning(LiveThread& thread) {
  OffTick& state = thread.off_tick;
  ThreadRecord& record = *thread.record;
  state.is_fragile |= record.nudge_met_transfer;
  if (!state.is_in_step || state.is_fragile || !g_sampling.recording ||
      !perf_events_.allows_signals())
    return false;
  const std::optional<Nanoseconds> cpu_ns = ThreadCpuTime(thread.tid);
  const ThreadPosition position = proc_.ReadPosition(thread.tid, thread.files);
  if (position.kind == ThreadPosition::kRunnable) {
    if (!record.is_nudged || !cpu_ns || record.nudge_is_on_its_way.exchange(true)) return true;
    record.cpu_at_nudge_ns = *cpu_ns;
    record.nudged_at = Now();
    if (!SendNudge(thread.tid)) record.nudge_is_on_its_way = false;
    return true;
  }

  state.is_fragile |= position.kind == ThreadPosition::kUnreadable;
  if (!state.is_fragile) ConsiderWait(thread, position.stop, cpu_ns);
  return !state.is_fragile;
}

// Nudges begin only once the thread has been seen in a wait that the handler could repeat.
void OffTickSampler::ConsiderWait(LiveThread& thread, const KernelStop& stop,
                                  std::optional<Nanoseconds> cpu_ns) {
  OffTick& state = thread.off_tick;
  if (stop.number == KernelStop::kNotInSyscall) return;
  if (stop.pc != state.repeatable_wait) {
    const bool is_known = SyscallNumberAt(RegistersAt(stop)).has_value();
    if (ThreadCpuTime(thread.tid) != cpu_ns) return;  // It moved while we read its stack.
    state.is_fragile = !is_known;
    if (is_known) state.repeatable_wait = stop.pc;
  }
  state.is_fragile |= EndsHalfDoneOnSignal(stop.number, stop.arguments);
  if (!state.is_fragile && !thread.record->is_nudged.exchange(true)) DropTickSamples(thread);
}

void OffTickSampler::NoteLockstep(const LiveThread& thread) {
  recording_.notes.Add(
      "tick-lockstep",
      "Shares of CPU time may be far off in thread " + std::to_string(thread.tid) +
          ": it keeps step with the kernel's tick, on which samples fall, and can't safely be "
          "sampled between ticks. Allow perf_event_open, and use --hz 997.");
}

}  // namespace sampler::runtime
