// How ThreadTracker books the kernel's totals into the ledger.
#include <algorithm>

#include "runtime/collector/collected_totals.h"
#include "runtime/collector/thread_tracker.h"
#include "runtime/sampling/record_pool.h"

namespace sampler::runtime {
namespace {

// Less than this between the process's clock and its threads' is only the order of reading them.
constexpr Nanoseconds kLeastUnknownCpuTime = kNsPerMs;
constexpr Nanoseconds kNotableTimeBeforeLoad = 50 * kNsPerMs;

Nanoseconds ProcessCpuTime() { return ReadClock(CLOCK_PROCESS_CPUTIME_ID).value_or(0); }

// As the kernel does it: the exact time, divided as the ticks were.
Nanoseconds SystemTimeOf(pid_t tid, Nanoseconds cpu_ns) {
  const Nanoseconds user_ticks = ThreadCpuTime(tid, CpuClock::kUserTicks).value_or(0);
  const Nanoseconds all_ticks = ThreadCpuTime(tid, CpuClock::kAllTicks).value_or(0);
  if (all_ticks <= user_ticks) return 0;
  const double share = static_cast<double>(all_ticks - user_ticks) / static_cast<double>(all_ticks);
  return static_cast<Nanoseconds>(static_cast<double>(cpu_ns) * share);
}

}  // namespace

void ThreadTracker::RaiseTotals(const Usage& usage, Totals& totals) {
  totals.Raise(Totals::kSystemNs, usage.system_ns);
  totals.Raise(Totals::kVoluntarySwitches, usage.voluntary_switches);
  totals.Raise(Totals::kInvoluntarySwitches, usage.involuntary_switches);
  totals.Raise(Totals::kMinorFaults, usage.minor_faults);
  totals.Raise(Totals::kMajorFaults, usage.major_faults);
}

void ThreadTracker::Start(const FirstThread& first) {
  proc_.Open();
  settled_at_ = recording_.ledger.phases[0].start;
  LiveThread& thread = Add(first.tid, settled_at_);
  thread.run_queue_ns = proc_.ReadReadyTime(first.tid, thread.files).value_or(0);
  thread.totals[Totals::kCpuNs] = thread.booked[Totals::kCpuNs] = first.skipped.cpu_ns;
  RaiseTotals(first.skipped, thread.booked);
  thread.totals[Totals::kUnseenNs] = first.cpu_before_load_ns;
  if (first.cpu_before_load_ns > kNotableTimeBeforeLoad && g_sampling.recording &&
      !g_sampling.collects_inside_probes) {
    recording_.notes.Add("before-load", std::to_string(first.cpu_before_load_ns / kNsPerMs) +
                                            " ms of [unsampled] CPU time passed before the library "
                                            "started: in the loader, in other libraries' "
                                            "constructors, or before exec.");
  }
  explained_cpu_ns_ = first.skipped_process_cpu_ns;
  ReadName(thread);
  Drain();
  AdoptUnknownThreads(true);
}

void ThreadTracker::SkipEarlierWork(LiveThread& thread) {
  thread.born = thread.looked_at = settled_at_;
  thread.run_queue_ns = proc_.ReadReadyTime(thread.tid, thread.files).value_or(0);
  thread.totals[Totals::kCpuNs] = ThreadCpuTime(thread.tid).value_or(0);
  ReadTotals(thread);
  thread.booked = thread.totals;
}

Nanoseconds ThreadTracker::Settle() {
  // First, so that the threads' clocks can only be ahead of it.
  const Nanoseconds process_cpu_ns = ProcessCpuTime();
  AdoptUnknownThreads(false);
  path_.ReadPositions();
  Drain();
  std::vector<LiveThread*> all;
  for (auto& [tid, thread] : threads_) all.push_back(&thread);
  LookAt(all);
  for (auto& [tid, thread] : threads_) {
    const bool has_run = thread.totals[Totals::kCpuNs] != thread.booked[Totals::kCpuNs];
    if (has_run) {
      ReadTotals(thread);
      ReadName(thread);
      sheets_.Read(thread);
    }
    Book(thread);
  }
  sheets_.ReadLoose();
  path_.MakeOpenEnds();
  heap_.TakeReading();
  BookProcess(process_cpu_ns);
  NoteUnsampledThreads();
  return settled_at_;
}

void ThreadTracker::ReadTotals(LiveThread& thread) {
  Usage usage{.system_ns = SystemTimeOf(thread.tid, thread.totals[Totals::kCpuNs])};
  // What the handler last saw stands in where /proc is missing.
  if (const ThreadRecord* record = thread.record) {
    usage.voluntary_switches = record->voluntary_switches;
    usage.involuntary_switches = record->involuntary_switches;
    usage.minor_faults = record->minor_faults;
    usage.major_faults = record->major_faults;
  }
  RaiseTotals(usage, thread.totals);
  proc_.ReadEventCounts(thread.tid, thread.totals);
  perf_events_.ReadCounters(thread);
}

void ThreadTracker::ReadName(LiveThread& thread) {
  if (auto name = proc_.ReadName(thread.tid)) recording_.ledger.threads[thread.thread].name = *name;
}

void ThreadTracker::RefreshNames() {
  for (auto& [tid, thread] : threads_) ReadName(thread);
}

void ThreadTracker::Book(LiveThread& thread) {
  // Ticks skipped after a slow walk wait for the next sample, which would now come too late.
  Row* last_sample = recording_.samples.Find(std::exchange(thread.unbooked_sample, {}));
  if (last_sample != nullptr && last_sample->count > 0)  // One that was voided must stay empty.
    last_sample->duration += thread.record->put_off_ns.exchange(0);

  Totals growth = thread.booked.AdvanceTo(thread.totals);
  explained_cpu_ns_ += growth[Totals::kCpuNs];
  if (g_sampling.collects_inside_probes) growth = TakeCollectedPart(thread, growth);
  Ledger& ledger = recording_.ledger;
  ledger.threads[thread.thread].end =
      std::max(thread.looked_at, ledger.threads[thread.thread].start);
  if (g_sampling.recording) ledger.accounts[ledger.AccountOf(thread.thread)].totals += growth;
}

void ThreadTracker::BookProcess(Nanoseconds process_cpu_ns) {
  const Nanoseconds now = Now();
  const Nanoseconds own_cpu_ns = OwnCpuTime();
  const Nanoseconds own_growth = own_cpu_ns - std::exchange(own_cpu_ns_, own_cpu_ns);
  const Nanoseconds wall_growth = now - std::exchange(settled_at_, now);
  explained_cpu_ns_ += own_growth;

  // What remains was used by threads that we never saw, and by the kernel to end threads.
  Nanoseconds unknown_ns = process_cpu_ns - explained_cpu_ns_;
  if (unknown_ns < kLeastUnknownCpuTime) unknown_ns = 0;
  explained_cpu_ns_ += unknown_ns;

  Ledger& ledger = recording_.ledger;
  Phase& phase = ledger.current_phase();
  phase.end = ledger.threads[Ledger::kOtherThreads].end = now;
  phase.peak_memory_bytes = PeakMemoryBytes();
  if (!g_sampling.recording) return;
  phase.wall_ns += wall_growth;
  phase.sampler_cpu_ns += own_growth;
  if (unknown_ns == 0 || g_sampling.collects_inside_probes) return;
  Totals& others = ledger.accounts[ledger.AccountOf(Ledger::kOtherThreads)].totals;
  for (const auto field : {Totals::kLifeNs, Totals::kCpuNs, Totals::kSystemNs, Totals::kUnseenNs}) {
    others[field] += unknown_ns;
  }
}

void ThreadTracker::NoteUnsampledThreads() {
  if (CpuTimer::RanShort()) {
    recording_.notes.Add("timer-limit",
                         "Some CPU time is [unsampled]: the limit on queued signals "
                         "(RLIMIT_SIGPENDING) left no timer for some threads.");
  }
  if (RecordsRanOut()) {
    recording_.notes.Add("thread-limit",
                         "Some CPU time is [unsampled]: there was no memory (RLIMIT_AS) for some "
                         "threads' buffers, or threads ended faster than they could be collected.");
  }
}

}  // namespace sampler::runtime
