#include "runtime/collector/wait_observer.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/arch/last_wait.h"
#include "runtime/collector/wait_reason.h"
#include "runtime/signals/nudges.h"
#include "runtime/unwind/blocked_walk.h"
#include "runtime/unwind/syscall_gates.h"

namespace sampler::runtime {
namespace {

// Blocked time that no look explains for this many intervals is left to "[unsampled]".
constexpr Nanoseconds kMostIntervalsCarried = 5;

// A thread that ran for all but this share of the time since the last look needs no closer one.
constexpr Nanoseconds kBusyMargin = 50;

// A thread that returns to the same wait keeps its row, while that covers this much of its span.
constexpr Nanoseconds kLeastRowCoverPercent = 90;

// Jitter alone never leaves this many intervals between two looks.
constexpr Nanoseconds kIntervalsInALongGap = 3;

constexpr int kMostRetries = 4;
constexpr Nanoseconds kRetryPause = 30 * kNsPerUs;
constexpr Nanoseconds kPatientRetriesPerInterval = 4;

constexpr Nanoseconds kSmallestReadyRow = kNsPerMs;

Index LockOf(const WaitReason& reason, WaitTable& waits) {
  if (!reason.locked_file.empty()) return waits.LockOfFile(reason.locked_file);
  if (reason.lock == 0) return kNone;
  return reason.owner_word != 0 ? waits.LockAt(reason.lock) : waits.FutexAt(reason.lock);
}

CallerHints HintsFor(const LiveThread& thread, const KernelStop& stop) {
  if (!kHasLinkRegister || thread.record == nullptr) return {};
  const LastWait last = SafeRead<LastWait>(thread.record->last_wait).value_or(LastWait{});
  const bool is_this_wait = last.number == stop.number && last.first_argument == stop.arguments[0];
  return {AddressOf(thread.record->start.function), is_this_wait ? last.return_address : 0};
}

}  // namespace

bool WaitObserver::Look(LiveThread& thread) {
  const std::optional<Nanoseconds> cpu_ns = ThreadCpuTime(thread.tid);
  if (!cpu_ns) return false;
  const Nanoseconds now = Now();
  sheets_.MarkPasses(thread);
  const Nanoseconds gap = now - thread.looked_at;
  const Nanoseconds cpu_before_ns = thread.totals[Totals::kCpuNs];
  const Nanoseconds ran_ns = *cpu_ns - cpu_before_ns;
  const bool was_busy = gap - ran_ns < gap / kBusyMargin && !thread.wait;
  Measure(thread, now, *cpu_ns, ran_ns != 0 && !was_busy);

  if (!records_waits()) {
    thread.wait.reset();
  } else if (!IsCollected(thread.record)) {
    thread.wait.reset();
    ForgetCarriedTime(thread);
  } else if (ran_ns == 0 && thread.wait && !thread.wait->deserves_second_look) {
    Extend(thread, thread.unassigned_blocked_ns, 1);  // It hasn't run, so it hasn't moved.
  } else {
    AssignReadyTime(thread);
    const std::optional<OpenWait> next = was_busy ? std::nullopt : ObserveWithRetries(thread);
    const bool has_moved = thread.totals[Totals::kCpuNs] != cpu_before_ns;
    if (next && thread.wait && !has_moved) AmendStack(thread, next->stack);
    AssignBlockedTime(thread, next, gap);
    if (ran_ns == 0 && !thread.wait) thread.stalled_at = now;
  }
  if (thread.totals[Totals::kCpuNs] != cpu_before_ns) thread.ran_at = thread.looked_at;
  thread.sampled_since_look = false;
  return true;
}

void WaitObserver::LookBack(LiveThread& thread, Nanoseconds ended_at, Nanoseconds cpu_ns) {
  const Nanoseconds now = std::max(ended_at, thread.looked_at);
  Measure(thread, now, std::max(cpu_ns, thread.totals[Totals::kCpuNs]), false);
  if (records_waits()) AssignBlockedTime(thread, std::nullopt, 0);
}

void WaitObserver::Measure(LiveThread& thread, Nanoseconds now, Nanoseconds cpu_ns,
                           bool read_ready_time) {
  Nanoseconds ready_ns = 0;
  if (read_ready_time) {
    const Nanoseconds queued_ns = proc_.ReadReadyTime(thread.tid, thread.files).value_or(0);
    ready_ns = std::max<Nanoseconds>(queued_ns - thread.run_queue_ns, 0);
    thread.run_queue_ns += ready_ns;
  }
  // The kernel reports a wait for a core only when it is over. Until then that time seems blocked,
  // and afterwards this is negative.
  Nanoseconds blocked_ns =
      (now - thread.looked_at) - (cpu_ns - thread.totals[Totals::kCpuNs]) - ready_ns;
  thread.steal.AddOffCoreTime(blocked_ns);
  if (thread.sampled_since_look) {
    const Nanoseconds stolen_ns = thread.steal.Update(thread.record->voluntary_switches);
    blocked_ns -= stolen_ns;
    ready_ns += stolen_ns;
  }
  if (thread.record == nullptr || thread.record->timer.is_lacking()) {
    thread.totals[Totals::kUnseenNs] += cpu_ns - thread.totals[Totals::kCpuNs];
  }
  thread.unassigned_blocked_ns += blocked_ns;
  thread.unassigned_ready_ns += ready_ns;
  thread.totals[Totals::kReadyNs] += ready_ns;
  thread.totals[Totals::kCpuNs] = cpu_ns;
  thread.totals[Totals::kLifeNs] = now - thread.born;
  thread.looked_at = now;
}

// A look takes time, and is spoiled if the wait ends meanwhile. Every wait would lose its last
// moments so, and a short one a greater share. In return, it gets those of the wait before it.
std::optional<OpenWait> WaitObserver::ObserveWithRetries(LiveThread& thread) {
  bool was_spoiled = false;
  std::optional<OpenWait> wait = Observe(thread, was_spoiled);
  for (int retry = 0; was_spoiled && !wait && retry < kMostRetries; ++retry) {
    // The thread may need our core to reach its next wait. Other threads' looks can't wait often.
    if (retry == 1 && Now() < next_patient_retry_) break;
    if (retry > 0) {
      next_patient_retry_ = Now() + interval_ / kPatientRetriesPerInterval;
      SleepFor(kRetryPause);
    }
    const std::optional<Nanoseconds> cpu_ns = ThreadCpuTime(thread.tid);
    if (!cpu_ns) break;
    sheets_.MarkPasses(thread);
    Measure(thread, Now(), *cpu_ns, false);
    wait = Observe(thread, was_spoiled);
  }
  return wait;
}

std::optional<OpenWait> WaitObserver::Observe(LiveThread& thread, bool& was_spoiled) {
  const ThreadPosition position = proc_.ReadPosition(thread.tid, thread.files);
  if (position.kind == ThreadPosition::kUnreadable) NoteUnreadableProc();
  KernelStop stop = position.stop;
  if (position.kind != ThreadPosition::kBlocked || recording_.stacks.IsOwnCode(stop.pc)) {
    return std::nullopt;
  }

  thread.off_tick.is_fragile |= EndsHalfDoneOnSignal(stop.number, stop.arguments);
  thread.off_tick.waits_for_deadlines =
      stop.number == SYS_clock_nanosleep && (stop.arguments[1] & TIMER_ABSTIME) != 0;
  if (!CollectorCanReadMemory()) {
    recording_.notes.Add("no-memory-reads",
                         "Some waits have no stacks: a system-call filter forbids "
                         "process_vm_readv, and /proc is closed to the program.");
    return std::nullopt;
  }

  Registers registers;
  registers.Set(kPc, stop.pc);
  registers.Set(kSp, stop.sp);
  if (stop.number != KernelStop::kNotInSyscall) SetSyscallArguments(registers, stop.arguments);
  if (stop.number == SYS_restart_syscall)
    stop.number = SyscallNumberAt(registers).value_or(stop.number);
  frames_.resize(kMostFrames);
  StackWalker walker(frames_, {});
  const bool complete = WalkBlockedStack(walker, registers, HintsFor(thread, stop));
  // If it ran meanwhile, we may have read parts of two stacks.
  if (ThreadCpuTime(thread.tid) != thread.totals[Totals::kCpuNs]) {
    was_spoiled = true;
    return std::nullopt;
  }

  OpenWait wait{.first_seen = thread.looked_at};
  wait.stack = recording_.stacks.Add(walker.frames(), complete, thread.looked_at);
  // A new thread's record, or the unwinder, may have been out of reach just now.
  wait.deserves_second_look = kHasLinkRegister &&
                              std::ranges::count(walker.frames(), kUnknownFrame) != 0 &&
                              (!thread.wait || thread.wait->stack != wait.stack);
  const WaitReason reason = FindWaitReason(thread.tid, stop, wait.stack, proc_, recording_);
  wait.wait.reason = recording_.waits.ReasonNamed(reason.name);
  wait.wait.lock = LockOf(reason, recording_.waits);
  wait.owner_word = reason.owner_word;
  wait.has_timeout = reason.has_timeout;
  thread.latest_stack = wait.stack;
  thread.latest_seen_at = wait.first_seen;
  thread.latest_section_set = wait.section_set = sheets_.OpenSections(thread, stop.sp);
  return wait;
}

void WaitObserver::AssignBlockedTime(LiveThread& thread, std::optional<OpenWait> next,
                                     Nanoseconds gap) {
  const Nanoseconds unassigned = thread.unassigned_blocked_ns;
  if (thread.wait) Extend(thread, next && unassigned > 0 ? unassigned / 2 : unassigned, 0);

  // A thread that times its calls may be in the same wait for another call.
  if (thread.sheet == nullptr && thread.wait && next && next->stack == thread.wait->stack &&
      next->wait == thread.wait->wait && next->section_set == thread.wait->section_set) {
    const Row* row = recording_.samples.Find(thread.wait->row);
    if (row != nullptr && (row->duration + thread.unassigned_blocked_ns) * 100 >=
                              (thread.looked_at - row->time) * kLeastRowCoverPercent) {
      next->row = thread.wait->row;
    }
  }
  const std::optional<OpenWait> previous = std::exchange(thread.wait, next);
  const Nanoseconds most_carried = kMostIntervalsCarried * interval_ + (next ? gap : 0);
  thread.unassigned_blocked_ns =
      std::clamp(thread.unassigned_blocked_ns, -most_carried, most_carried);
  if (!next) return;
  Extend(thread, thread.unassigned_blocked_ns, 1);
  FollowExcursion(thread, previous, std::min(gap, unassigned));
}

void WaitObserver::FollowExcursion(LiveThread& thread, const std::optional<OpenWait>& previous,
                                   Nanoseconds gap) {
  const OpenWait& wait = *thread.wait;
  if (thread.excursion && !thread.excursion->IsShortAt(thread.looked_at)) thread.excursion.reset();
  if (thread.excursion && thread.excursion->idle_stack == wait.stack) {
    thread.excursion->End(thread.looked_at, recording_.samples);
    thread.excursion.reset();
  } else if (previous && previous->stack != wait.stack && gap > kIntervalsInALongGap * interval_) {
    thread.excursion = {previous->stack, previous->row, wait.row, gap, thread.looked_at};
  }
}

void WaitObserver::Extend(LiveThread& thread, Nanoseconds time, int looks) {
  OpenWait& wait = *thread.wait;
  Row* row = recording_.samples.Find(wait.row);
  if (row == nullptr) {
    wait.row =
        recording_.AddRow(thread.thread, {.time = thread.looked_at - thread.unassigned_blocked_ns,
                                          .seen_at = wait.first_seen,
                                          .stack = wait.stack,
                                          .wait = recording_.waits.Add(wait.wait),
                                          .section_set = wait.section_set,
                                          .state = ThreadState::kBlocked});
    row = recording_.samples.Find(wait.row);
    looks = 1;
  }
  time = std::max(time, -row->duration);
  row->duration += time;
  row->count += looks;
  thread.unassigned_blocked_ns -= time;
}

// A thread waits for a core where it was last seen: preempted in its code, or woken from a wait.
void WaitObserver::AssignReadyTime(LiveThread& thread) {
  if (thread.unassigned_ready_ns < kSmallestReadyRow || thread.latest_stack == kNone) return;
  const Nanoseconds time = std::exchange(thread.unassigned_ready_ns, 0);
  const Nanoseconds stalled_at = std::exchange(thread.stalled_at, 0);
  recording_.AddRow(thread.thread, {.time = thread.looked_at - time,
                                    .duration = time,
                                    .seen_at = stalled_at != 0 ? stalled_at : thread.latest_seen_at,
                                    .count = 1,
                                    .stack = thread.latest_stack,
                                    .section_set = thread.latest_section_set,
                                    .state = ThreadState::kReady});
}

void WaitObserver::SplitWait(LiveThread& thread, const Wait& wait) {
  thread.wait->wait = wait;
  thread.wait->row = {};
  Extend(thread, 0, 1);
}

void WaitObserver::AmendWait(LiveThread& thread, const Wait& wait) {
  thread.wait->wait = wait;
  if (Row* row = recording_.samples.Find(thread.wait->row)) row->wait = recording_.waits.Add(wait);
}

void WaitObserver::AmendStack(LiveThread& thread, Index stack) {
  thread.wait->stack = stack;
  if (Row* row = recording_.samples.Find(thread.wait->row)) row->stack = stack;
}

void WaitObserver::ForgetCarriedTime(LiveThread& thread) {
  thread.unassigned_blocked_ns = 0;
  thread.unassigned_ready_ns = 0;
  thread.excursion.reset();
  if (thread.wait) thread.wait->row = {};
}

void WaitObserver::NoteUnreadableProc() {
  const long error = proc_.last_error();
  if (!proc_.is_open()) {
    recording_.notes.Add("no-proc",
                         "Waits have no stacks: /proc is missing, unreadable or of another PID "
                         "namespace. Time waiting for a core may count as blocked.");
  } else if (error == -EACCES || error == -EPERM) {
    recording_.notes.Add("proc-denied",
                         "Some waits have no stacks: the program changed its user or made itself "
                         "undumpable, which closes its files in /proc.");
  } else if (error == -EMFILE) {
    recording_.notes.Add("descriptor-limit",
                         "Some waits have no stacks: the limit on open files (RLIMIT_NOFILE) left "
                         "no descriptor to read /proc with.");
  }
}

}  // namespace sampler::runtime
