#include "runtime/sampling/sample_handler.h"

#include <sched.h>

#include <algorithm>
#include <bit>

#include "runtime/sampling/path_runner.h"
#include "runtime/sampling/record_pool.h"
#include "runtime/sampling/thread_record.h"
#include "runtime/sampling/wrapped_call.h"
#include "runtime/signals/nudges.h"
#include "runtime/sys/doorbell.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/own_work.h"
#include "runtime/unwind/code_map.h"
#include "runtime/unwind/rule_cache.h"

namespace sampler::runtime {
namespace {

// Up to this many periods in one signal can be a tick that came late.
constexpr Nanoseconds kOrdinaryOverrun = 3;

// Walks get at most one part in this many of a thread's time, or else those that outlast the period
// would follow each other with no room for the host. A few slow ones are let be, and the first.
constexpr Nanoseconds kRestPerWalk = 10;
constexpr Nanoseconds kMostRestOwed = 50 * kNsPerMs;
constexpr std::int64_t kWalksThatFillCaches = 8;

// Enough for the collector to give back a core that it took from the thread.
constexpr Nanoseconds kLongestNudgeDelay = 250 * kNsPerUs;

// A tick may come a little early, and is often handled late.
constexpr Nanoseconds kTickSlackDivisor = 8;

constexpr std::size_t kWordsWorthWaking = kRingWords / 8;

bool SentByTaskClock(const siginfo_t& info) {
  return g_sampling.uses_task_clocks && info.si_code == POLL_IN;
}

// One signal stands for several periods after a long system call, and that call gets them all. If
// they passed in user mode, the signal was held back, and we don't know where they went.
void WeighTimerSample(ThreadRecord& record, const Usage& usage, const TickTime& ticks, int overruns,
                      SampleHeader& sample) {
  const Nanoseconds period = g_sampling.timer_period;
  sample.weight = period * (Nanoseconds{1} + overruns);
  if (sample.weight > kOrdinaryOverrun * period) {
    const Nanoseconds cpu_ns = usage.cpu_ns - record.previous_usage.cpu_ns;
    const Nanoseconds user_ns = usage.user_ns() - record.previous_usage.user_ns();
    sample.weight = std::clamp(cpu_ns, period, sample.weight);
    if (ticks.system_ns < sample.weight / 2 && user_ns > sample.weight / 2) {
      sample.unseen = sample.weight - period;
      sample.weight = period;
    }
  } else if (record.task_clock_period.load(std::memory_order_relaxed) != 0) {
    // The task clock samples only user mode, and leaves the ticks in the kernel to the timer.
    sample.weight = std::min(sample.weight, ticks.system_ns);
  }
  record.previous_usage = usage;
}

// Only a thread that was on a core is a fair sample of CPU time: not one that was waiting for it.
void WeighNudge(ThreadRecord& record, const Usage& usage, SampleHeader& sample) {
  const Nanoseconds ran_ns = OwnCpuTime() - record.cpu_at_nudge_ns;
  const bool was_running = sample.time - record.nudged_at - ran_ns < kLongestNudgeDelay;
  sample.weight = 0;
  sample.mode = CpuMode::kUnknown;
  if (!was_running) return;
  WeighTimerSample(record, usage, TakeNewTicks(record.previous_ticks),
                   static_cast<int>(ran_ns / g_sampling.timer_period), sample);
}

void WeighTick(ThreadRecord& record, const Usage& usage, const SignalFrame& frame,
               SampleHeader& sample) {
  record.ticks.Add((sample.time + g_sampling.tick / kTickSlackDivisor) / g_sampling.tick,
                   usage.voluntary_switches, 1 + frame.info->si_overrun);
  sample.weight = 0;
  if (record.is_nudged.load(std::memory_order_relaxed)) return;
  const TickTime ticks = TakeNewTicks(record.previous_ticks);
  const bool has_faulted = usage.faults() != record.previous_usage.faults();
  WeighTimerSample(record, usage, ticks, frame.info->si_overrun, sample);
  sample.mode = record.modes.ModeOfLastTick(ticks, has_faulted, *frame.context);
  // A signal that was held back is far from its tick. Beside a task clock, the weight is that of
  // ticks in the kernel, which the last one may not have been.
  const bool has_task_clock = record.task_clock_period.load(std::memory_order_relaxed) != 0;
  if (sample.unseen > 0 || (has_task_clock && sample.mode == CpuMode::kUser))
    sample.mode = CpuMode::kUnknown;
}

void PublishUsage(ThreadRecord& record, const Usage& usage) {
  record.voluntary_switches.store(usage.voluntary_switches, std::memory_order_relaxed);
  record.involuntary_switches.store(usage.involuntary_switches, std::memory_order_relaxed);
  record.minor_faults.store(usage.minor_faults, std::memory_order_relaxed);
  record.major_faults.store(usage.major_faults, std::memory_order_relaxed);
}

std::size_t FramesSharedWithPrevious(const ThreadRecord& record, std::span<const Address> frames) {
  const std::span previous(record.previous_frames.data(), record.previous_depth);
  return std::mismatch(previous.begin(), previous.end(), frames.rbegin(), frames.rend()).first -
         previous.begin();
}

bool PushSample(ThreadRecord& record, SampleHeader& sample, Address stack_pointer,
                std::span<const Address> frames) {
  const SectionSet open =
      t_sections != nullptr ? t_sections->OpenSet(stack_pointer, record.stack) : SectionSet{};
  sample.has_sections = open.size != 0;
  std::array<std::uint64_t, kSampleHeaderWords + SectionSetWords().size()> words{};
  auto* end = std::ranges::copy(std::bit_cast<SampleHeaderWords>(sample), words.data()).out;
  if (sample.has_sections) end = std::ranges::copy(std::bit_cast<SectionSetWords>(open), end).out;
  return record.ring.Push({words.data(), end}, frames);
}

// By the next tick the host has pushed the rules out of the CPU's caches. A walk would wait for
// them one after the other, though most frames are the same as last time.
void PrefetchRules(const ThreadRecord& record) {
  for (const Address frame : std::span(record.previous_frames.data(), record.previous_depth))
    g_rule_cache.Prefetch(frame);
}

void RecordStack(ThreadRecord& record, const ucontext_t& context, SampleHeader& sample) {
  const Address sp = InterruptedRegister(context, kSp);
  const AddressRange readable = record.stack.Contains(sp)
                                    ? AddressRange{sp - kRedZoneBytes, record.stack.end}
                                    : AddressRange{};
  const std::uint32_t unload_count = g_unload_count.load(std::memory_order_relaxed);
  PrefetchRules(record);
  StackWalker walker(record.frames, readable);
  sample.complete = walker.Walk(RegistersOf(context)) == WalkEnd::kRoot;

  const std::span<const Address> frames =
      BlameWrappedCall(std::span(record.frames).first(walker.frames().size()));
  const bool comparable =
      sample.complete == record.previous_complete && unload_count == record.previous_unload_count;
  const std::size_t kept = comparable ? FramesSharedWithPrevious(record, frames) : 0;
  const std::span<const Address> changed = frames.first(frames.size() - kept);
  sample.kept_frames = static_cast<std::uint16_t>(kept);
  sample.new_frames = static_cast<std::uint16_t>(changed.size());
  sample.unseen += std::exchange(record.lost_ns, 0);
  if (!PushSample(record, sample, sp, changed)) {
    record.lost_samples.fetch_add(1, std::memory_order_relaxed);
    record.lost_ns = sample.unseen + sample.weight;
    return;
  }
  std::reverse_copy(changed.begin(), changed.end(), record.previous_frames.begin() + kept);
  record.previous_depth = frames.size();
  record.previous_complete = sample.complete;
  record.previous_unload_count = unload_count;
  if (PathRunner runner{&record}) runner.AddSample(sample);
}

// If the thread is still resting from a slow walk, leaves the sample's time to the next one.
bool PutOffWhileResting(ThreadRecord& record, SampleHeader& sample) {
  record.rest_owed_ns =
      std::max<Nanoseconds>(record.rest_owed_ns - sample.weight - sample.unseen, 0);
  sample.weight += record.put_off_ns.exchange(0, std::memory_order_relaxed);
  if (record.rest_owed_ns <= kMostRestOwed) return false;
  record.put_off_ns.store(sample.weight, std::memory_order_relaxed);
  record.lost_ns += sample.unseen;
  return true;
}

void PlanRest(ThreadRecord& record, const Usage& before, Nanoseconds began_at) {
  const Nanoseconds period =
      g_sampling.task_clock_period != 0 ? g_sampling.task_clock_period : g_sampling.timer_period;
  const Nanoseconds walk_ns = Now() - began_at;
  if (kRestPerWalk * walk_ns <= period) return;
  // The thread may only have been waiting for a core.
  const Nanoseconds ran_ns = ThreadCpuTime(0).value_or(0) - before.cpu_ns;
  record.rest_owed_ns += kRestPerWalk * std::min(walk_ns, ran_ns);
}

}  // namespace

bool TakeSample(const SignalFrame& frame) {
  const bool from_timer = CpuTimer::Sent(*frame.info);
  const bool is_nudge = IsNudge(*frame.info);
  if (!from_timer && !is_nudge && !SentByTaskClock(*frame.info)) return false;
  ThreadRecord* record = t_record;
  if (is_nudge && CompleteTransfer(*frame.context) && record != nullptr)
    record->nudge_met_transfer = true;
  if (is_nudge && record != nullptr) record->nudge_is_on_its_way = false;
  if (record == nullptr || !g_sampling.recording.load(std::memory_order_relaxed)) return true;

  const ErrnoSaver errno_saver;
  const Usage usage = OwnUsage();
  PublishUsage(*record, usage);
  SampleHeader sample{.time = Now(), .weight = record->task_clock_period, .mode = CpuMode::kUser};
  if (from_timer) WeighTick(*record, usage, frame, sample);
  if (is_nudge) WeighNudge(*record, usage, sample);
  if (sample.weight <= 0 || !IsCollected(record)) return true;
  if (PutOffWhileResting(*record, sample)) return true;
  const OwnWork own_work;
  sample.core = static_cast<std::int16_t>(sched_getcpu());
  sample.held_locks = record->watched_locks.HeldBy(record->tid, sample.time);
  if (sample.mode == CpuMode::kUser && record->modes.IsSpinning(*frame.context))
    sample.mode = CpuMode::kSpinning;
  if (t_sheet != nullptr) t_sheet->passes.MarkSample();
  RecordStack(*record, *frame.context, sample);
  if (++record->walks > kWalksThatFillCaches) PlanRest(*record, usage, sample.time);

  RequestAttention(*record);
  if (record->ring.size() > kWordsWorthWaking) g_collector_doorbell.Ring();
  return true;
}

}  // namespace sampler::runtime
