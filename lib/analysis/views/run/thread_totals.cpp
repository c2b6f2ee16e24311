#include "analysis/views/run/thread_totals.h"

#include <algorithm>
#include <map>

#include "analysis/views/run/lock_kinds.h"

namespace sampler {

void AddTotals(ThreadTotals& sum, const ThreadTotals& more) {
  sum.user_ns += more.user_ns;
  sum.system_ns += more.system_ns;
  sum.ready_ns += more.ready_ns;
  sum.blocked_ns += more.blocked_ns;
  sum.voluntary_switches += more.voluntary_switches;
  sum.involuntary_switches += more.involuntary_switches;
  sum.minor_faults += more.minor_faults;
  sum.major_faults += more.major_faults;
  sum.migrations += more.migrations;
  for (const auto& [name, count] : more.counters) sum.counters[name] += count;
}

ThreadTotals SumOfTotals(const std::vector<ThreadTotals>& totals) {
  ThreadTotals sum;
  for (const ThreadTotals& more : totals) AddTotals(sum, more);
  return sum;
}

std::vector<ThreadTotals> TotalsByThread(const Profile& profile) {
  std::vector<ThreadTotals> threads(profile.threads.size(), {.thread = kNone});
  for (const ThreadTotals& totals : profile.thread_totals) {
    threads[totals.thread].thread = totals.thread;
    AddTotals(threads[totals.thread], totals);
  }
  std::erase_if(threads, [](const ThreadTotals& totals) { return totals.thread == kNone; });
  std::ranges::stable_sort(threads, std::greater(), &ThreadTotals::cpu_ns);
  return threads;
}

bool DeservesRow(const Thread& thread, Nanoseconds cpu_ns, Nanoseconds all_cpu_ns) {
  return thread.count > 0 || Percent(cpu_ns, all_cpu_ns) >= 1;
}

std::map<Index, Nanoseconds> IdleThreads(const Profile& profile) {
  constexpr double kLeastRestingPct = 90;
  constexpr double kMostCpuPct = 0.1;
  constexpr double kMostHeldUpPct = 1;
  constexpr Nanoseconds kCpuToStartNs = base::kNsPerMs;
  std::vector<Nanoseconds> on_lock_ns(profile.threads.size());
  std::vector<Nanoseconds> held_up_ns(profile.threads.size());
  const std::vector<const LockKind*> kinds = LockKindsOfSamples(profile);
  for (std::size_t row = 0; row < kinds.size(); ++row) {
    const Sample& sample = profile.samples[row];
    if (sample.wait == kNone || kinds[row] == nullptr || !kinds[row]->is_exclusive) continue;
    on_lock_ns[sample.thread] += sample.duration_ns;
    const Ref<Thread> holder = profile.waits[sample.wait].holder_thread;
    if (holder != kNone) held_up_ns[holder] += sample.duration_ns;
  }
  std::map<Index, Nanoseconds> lives;
  for (const ThreadTotals& totals : TotalsByThread(profile)) {
    const bool did_nothing =
        totals.cpu_ns() < kCpuToStartNs || Percent(totals.cpu_ns(), totals.wall_ns()) < kMostCpuPct;
    const Nanoseconds resting_ns = totals.blocked_ns - on_lock_ns[totals.thread];
    const bool is_harmless = Percent(held_up_ns[totals.thread], totals.wall_ns()) < kMostHeldUpPct;
    if (did_nothing && is_harmless && Percent(resting_ns, totals.wall_ns()) >= kLeastRestingPct) {
      lives[totals.thread] = totals.wall_ns();
    }
  }
  return lives;
}

std::vector<Counter> CountersOf(const Profile& profile) {
  std::vector<Counter> counters;
  std::map<std::string_view, std::size_t> positions;
  for (const Process& process : profile.processes) {
    for (const Counter& counter : process.counters) {
      const auto [known, is_new] = positions.try_emplace(counter.name, counters.size());
      if (is_new) counters.push_back(counter);
      if (counter.supported) counters[known->second] = counter;
    }
  }
  return counters;
}

Value CounterValue(const Counter& counter, const ThreadTotals& totals) {
  if (!counter.supported) return {};
  const auto found = totals.counters.find(counter.name);
  return found == totals.counters.end() ? 0 : found->second;
}

}  // namespace sampler
