// The threads' comings and goings. thread_accounting.cpp has the class's other half.
#include "runtime/collector/thread_tracker.h"

#include <sys/uio.h>

#include <algorithm>
#include <bit>

#include "runtime/collector/timer_budget.h"
#include "runtime/sampling/record_pool.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/pages.h"

namespace sampler::runtime {
namespace {

// The main thread stays listed, with its clock, until the whole process ends. It has no memory.
bool HasExited(pid_t tid, const ProcFiles& proc) {
  if (MayCallFor(Purpose::kCopyingMemory)) {
    char byte = 0;
    const iovec one_byte{&byte, 1};
    const long copied = Syscall(SYS_process_vm_readv, tid, &one_byte, 1, &one_byte, 1, 0);
    if (copied > 0 || copied == -ESRCH) return copied == -ESRCH;
  }
  return !ThreadCpuTime(tid) || proc.IsZombie(tid);
}

// Under a limit on address space. The CPU time of any more goes to [other threads].
std::size_t MostFollowedThreads() {
  constexpr std::size_t kShareOfAllowance = 16;
  constexpr std::size_t kBytesPerThread = 2 * base::kKiB;
  return MappingAllowance() / kShareOfAllowance / kBytesPerThread;
}

void ReleaseIfWaiting(ThreadRecord& record) {
  if (record.awaits_collector.exchange(0) != 0) FutexWake(record.awaits_collector);
}

void VisitReferences(LiveThread& thread, const ReferenceVisitor& visit) {
  thread.path.stacks.clear();
  visit.stack(thread.latest_stack);
  for (Hold& hold : thread.holds) visit.stack(hold.stack);
  thread.trail.VisitReferences(visit);
  if (thread.excursion) visit.stack(thread.excursion->idle_stack);
  if (!thread.wait) return;
  visit.stack(thread.wait->stack);
  visit.stack(thread.wait->wait.holder_stack);
  visit.lock(thread.wait->wait.lock);
}

}  // namespace

ThreadTracker::ThreadTracker(Recording& recording, const format::Settings& settings)
    : recording_(recording),
      look_interval_(settings.observes_waits ? kNsPerSecond / settings.wait_hz : 0),
      perf_events_(settings.counters, recording.notes) {
  recording.on_ledger_moved = [this](const LedgerMoves& moves) { FollowLedger(moves); };
  recording.visit_outside = [this](const ReferenceVisitor& visit) {
    for (auto& [tid, thread] : threads_) VisitReferences(thread, visit);
    heap_.ForgetStacks();
  };
}

LiveThread& ThreadTracker::Add(pid_t tid, Nanoseconds born) {
  LiveThread& thread = threads_[tid];
  thread.tid = tid;
  thread.born = thread.looked_at = born;
  thread.ran_at = Now();
  thread.thread =
      recording_.ledger.AddThread(tid, std::max(born, recording_.ledger.phases[0].start));
  retired_.erase(tid);
  schedule_.Activate(thread);
  return thread;
}

LiveThread& ThreadTracker::Adopt(ThreadRecord& record) {
  LiveThread* known = FindThread(threads_, record.tid);
  if (known != nullptr && known->record == &record) return *known;
  if (known != nullptr && known->record != nullptr) {
    Retire(*known);  // It left unnoticed, and its id has been given out again.
    known = nullptr;
  }
  LiveThread& thread = known != nullptr ? *known : Add(record.tid, record.created_at);
  thread.record = &record;
  return thread;
}

void ThreadTracker::Drain() {
  const std::size_t heap_events = MeasureHeapEvents();
  ForEachRecordWantingAttention([this](ThreadRecord& record, bool ended) {
    const bool is_new = !threads_.contains(record.tid);
    LiveThread& thread = Adopt(record);
    ReadSamples(thread);
    if (ended) return RetireEnded(thread);

    schedule_.Activate(thread);
    if (is_new) record.timer.Update(record.tid);  // A pause may have come between.
    if (perf_events_.in_use()) perf_events_.Update(thread);
    if (record.awaits_collector != 0) {
      observer_.Look(thread);
      proc_.ReadEventCounts(thread.tid, thread.totals);
      ReleaseIfWaiting(record);
    }
  });
  heap_.Read(heap_events);
  sheets_.Sweep();
}

void ThreadTracker::ReadSamples(LiveThread& thread) {
  ThreadRecord& record = *thread.record;
  recording_.ledger.current_phase().lost_samples += record.lost_samples.exchange(0);
  // Only what is there now: a fast thread must not keep us here.
  for (std::size_t words = record.ring.size(); words > 0;) {
    SampleHeaderWords header_words{};
    record.ring.Pop(header_words);
    const auto sample = std::bit_cast<SampleHeader>(header_words);
    if (sample.is_path_message) {
      PathMessageWords message_words{};
      record.ring.Pop(message_words);
      words -= header_words.size() + message_words.size();
      path_.Read(thread, std::bit_cast<PathMessage>(message_words));
      continue;
    }
    thread.latest_section_set = kNone;
    if (sample.has_sections) {
      SectionSetWords set_words{};
      record.ring.Pop(set_words);
      words -= set_words.size();
      thread.latest_section_set = recording_.AddSectionSet(std::bit_cast<SectionSet>(set_words));
    }
    frames_.resize(sample.new_frames);
    record.ring.Pop(frames_);
    words -= header_words.size() + frames_.size();

    const Index stack = recording_.stacks.Continue(thread.path, sample.kept_frames, frames_,
                                                   sample.complete, sample.time);
    thread.latest_stack = stack;
    thread.sampled_at = thread.latest_seen_at = sample.time;
    thread.sampled_since_look = true;
    LockWatch::NoteSample(thread, sample.held_locks);
    thread.trail.sample = {.stack = stack,
                           .section_set = thread.latest_section_set,
                           .core = sample.core,
                           .time = sample.time};
    if (!g_sampling.recording) continue;
    thread.totals[Totals::kUnseenNs] += sample.unseen;
    const Row row{.time = sample.time - sample.weight,
                  .duration = sample.weight,
                  .seen_at = sample.time,
                  .count = 1,
                  .stack = stack,
                  .section_set = thread.latest_section_set,
                  .core = sample.core,
                  .mode = sample.mode};
    thread.unbooked_sample = recording_.AddRow(thread.thread, row);
  }
}

Nanoseconds ThreadTracker::LookAround() {
  AdoptUnknownThreads(false);
  LookAt(schedule_.NextRound(Now()));
  if (CpuTimer::RanShort()) ShareOutTimers(threads_);
  return look_interval() * static_cast<Nanoseconds>(schedule_.PlanStride());
}

void ThreadTracker::LookAt(const std::vector<LiveThread*>& round) {
  gone_.clear();
  for (LiveThread* thread : round) {
    lock_watch_.NameHolderFromSamples(*thread);
    if (!observer_.Look(*thread)) gone_.push_back(thread->tid);
    PathBuilder::AfterLook(*thread);
    if (thread->ran_at == thread->looked_at) schedule_.Activate(*thread);
    if (thread->events.task_clock.is_open()) perf_events_.Update(*thread);
    if (thread->ran_at == thread->looked_at) off_tick_.Examine(*thread);
  }
  for (LiveThread* thread : round) lock_watch_.Examine(*thread);
  if (gone_.empty()) return;

  Drain();  // Most of them will have said goodbye by now.
  for (const pid_t tid : gone_) {
    LiveThread* thread = FindThread(threads_, tid);
    if (thread != nullptr && HasExited(tid, proc_)) Retire(*thread);
  }
}

// Threads that glibc starts itself, that are made by clone, or that were there before us.
void ThreadTracker::AdoptUnknownThreads(bool at_start) {
  std::erase_if(retired_, [](pid_t tid) { return !ThreadCpuTime(tid); });
  if (proc_.ThreadCount().value_or(0) <= threads_.size() + retired_.size() + 1) return;
  const std::size_t most_threads = MostFollowedThreads();
  if (threads_.size() >= most_threads) return;
  const std::vector<pid_t> listed = proc_.ListThreads();
  Drain();
  for (const pid_t tid : listed) {
    if (threads_.size() >= most_threads) break;
    if (threads_.contains(tid) || retired_.contains(tid) || tid == ThreadId()) continue;
    const std::optional<Nanoseconds> cpu_ns = ThreadCpuTime(tid);
    if (!cpu_ns) continue;
    OpenThreadFiles files;
    LiveThread& thread = Add(tid, Now() - *cpu_ns - proc_.ReadReadyTime(tid, files).value_or(0));
    if (at_start) SkipEarlierWork(thread);
    ReadName(thread);
    perf_events_.Update(thread);
  }
}

void ThreadTracker::RetireEnded(LiveThread& thread) {
  const ThreadRecord& record = *thread.record;
  const Usage& usage = record.final_usage;
  if (thread.run_queue_ns == 0) {
    // No look reached it, but we know how long it waited for its first turn.
    thread.totals[Totals::kReadyNs] += record.started_at - record.created_at;
  }
  lock_watch_.NameHolderFromSamples(thread);
  observer_.LookBack(thread, record.ended_at, usage.cpu_ns);
  if (usage.voluntary_switches == 0) {
    thread.totals.Raise(Totals::kReadyNs, thread.totals[Totals::kLifeNs] - usage.cpu_ns);
  }
  RaiseTotals(usage, thread.totals);
  recording_.ledger.threads[thread.thread].name = record.final_name.data();
  Retire(thread);
}

void ThreadTracker::Retire(LiveThread& thread) {
  perf_events_.ReadCounters(thread);
  Book(thread);
  path_.EndThread(thread);
  sheets_.Retire(thread);
  recording_.ledger.threads[thread.thread].live = false;
  if (thread.record != nullptr) {
    thread.record->timer.Close();
    ReturnRecord(thread.record);
  }
  retired_.insert(thread.tid);
  threads_.erase(pid_t{thread.tid});
}

void ThreadTracker::Maintain() {
  if (!proc_.is_open()) proc_.Open();
  std::erase_if(retired_, [](pid_t tid) { return !ThreadCpuTime(tid); });
  schedule_.Tidy();
  heap_.TakeReading();
  if (CpuTimer::SpareTimers() < 0) ShareOutTimers(threads_);
}

void ThreadTracker::SetRecording(bool recording) {
  g_sampling.recording = recording;
  g_recorded_clock.SetRunning(recording);
  for (auto& [tid, thread] : threads_) {
    if (thread.record != nullptr && thread.record->timer.exists()) thread.record->timer.Update(tid);
  }
  UpdatePerfEvents();
  StartAfresh();
}

void ThreadTracker::StartAfresh() {
  for (auto& [tid, thread] : threads_) WaitObserver::ForgetCarriedTime(thread);
  path_.StartAfresh(settled_at_);
}

void ThreadTracker::UpdatePerfEvents() {
  if (!perf_events_.in_use()) return;
  for (auto& [tid, thread] : threads_) perf_events_.Update(thread);
}

void ThreadTracker::CloseDescriptors() {
  for (auto& [tid, thread] : threads_) {
    thread.files = {};
    perf_events_.Close(thread);
  }
  proc_.Close();
}

void ThreadTracker::BeforeCollectorRestarts() {
  Settle();
  CloseDescriptors();
  own_cpu_ns_ = 0;
}

bool ThreadTracker::HostHasGone() {
  const pid_t main_thread = ProcessId();
  if (!HasExited(main_thread, proc_)) return false;
  Drain();
  if (LiveThread* thread = FindThread(threads_, main_thread)) Retire(*thread);
  constexpr std::size_t kMainThreadAndCollector = 2;
  if (const auto count = proc_.ThreadCount()) return *count <= kMainThreadAndCollector;
  return std::all_of(retired_.begin(), retired_.end(),
                     [&](pid_t tid) { return HasExited(tid, proc_); }) &&
         std::all_of(threads_.begin(), threads_.end(),
                     [&](const auto& entry) { return HasExited(entry.first, proc_); });
}

void ThreadTracker::FollowLedger(const LedgerMoves& moves) {
  for (auto& [tid, thread] : threads_) {
    thread.thread = moves.threads[thread.thread];
    if (!thread.wait) continue;
    Index& holder = thread.wait->wait.holder_thread;
    if (holder != kNone) holder = moves.threads[holder];
  }
}

}  // namespace sampler::runtime
