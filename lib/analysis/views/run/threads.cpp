#include <algorithm>

#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/thread_totals.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

constexpr std::size_t kThreadRows = 30;

std::vector<Column> ThreadColumns(const Profile& profile) {
  const auto detail = [](const char* key) {
    return Column{.key = key, .kind = Kind::kCount, .in_text = false};
  };
  return {{"tid", Kind::kId},
          {"name", Kind::kText},
          {"wall_s", Kind::kSeconds},
          {"cpu_s", Kind::kSeconds},
          {.key = "user_s", .kind = Kind::kSeconds, .spare = true},
          {.key = "system_s", .kind = Kind::kSeconds, .spare = true},
          {"ready_s", Kind::kSeconds},
          {"blocked_s", Kind::kSeconds},
          {"switches", Kind::kCount},
          {"faults", Kind::kCount},
          {"migrations", Kind::kCount},
          detail("voluntary_switches"),
          detail("involuntary_switches"),
          detail("minor_faults"),
          detail("major_faults"),
          {.key = "pid", .kind = Kind::kId, .in_text = profile.processes.size() > 1}};
}

Row ThreadRow(const Profile& profile, const ThreadTotals& totals) {
  const Thread& thread = profile.threads[totals.thread];
  return {thread.tid,
          thread.name,
          Seconds(totals.wall_ns()),
          Seconds(totals.cpu_ns()),
          Seconds(totals.user_ns),
          Seconds(totals.system_ns),
          Seconds(totals.ready_ns),
          Seconds(totals.blocked_ns),
          totals.voluntary_switches + totals.involuntary_switches,
          totals.minor_faults + totals.major_faults,
          totals.migrations,
          totals.voluntary_switches,
          totals.involuntary_switches,
          totals.minor_faults,
          totals.major_faults,
          profile.processes[thread.process].pid};
}

// A thread may hold memory in a selection in which it spent no time.
void AddThreadsWithoutTime(std::vector<Weight> weights, std::vector<ThreadTotals>& threads) {
  for (const ThreadTotals& totals : threads) weights[totals.thread] = 0;
  for (Ref<Thread> thread = 0; thread < std::ssize(weights); ++thread) {
    if (weights[thread] > 0) threads.push_back({.thread = thread});
  }
}

}  // namespace

Sheet ThreadsSheet(const Profile& profile, const Measure& measure) {
  Sheet sheet{
      .columns = ThreadColumns(profile), .text_rows = kThreadRows, .if_empty = "No thread."};
  const std::vector<Counter> counters = CountersOf(profile);
  for (const Counter& counter : counters) {
    sheet.columns.push_back({counter.name, Kind::kCount, /*in_text=*/counter.supported});
  }

  std::vector<ThreadTotals> threads = TotalsByThread(profile);
  const std::vector<Weight> weights = WeightByThread(profile, measure);
  AddThreadsWithoutTime(weights, threads);
  std::ranges::stable_sort(threads, std::greater(),
                           [&](const ThreadTotals& totals) { return weights[totals.thread]; });
  // The kernel's times have their columns already.
  const bool needs_column = measure.states.empty();
  if (needs_column) sheet.columns.push_back(measure.ColumnOf("total"));
  const ThreadTotals all = SumOfTotals(threads);
  std::int64_t count = 0;
  Nanoseconds other_cpu_ns = 0;
  for (const ThreadTotals& totals : threads) {
    const Thread& thread = profile.threads[totals.thread];
    count += thread.count;
    const bool has_own_weight = needs_column && weights[totals.thread] > 0;
    if (!has_own_weight && !DeservesRow(thread, totals.cpu_ns(), all.cpu_ns())) {
      other_cpu_ns += totals.cpu_ns();
      continue;
    }
    Row& row = sheet.rows.emplace_back(ThreadRow(profile, totals));
    for (const Counter& counter : counters) row.push_back(CounterValue(counter, totals));
    if (needs_column) row.push_back(measure.Cell(weights[totals.thread]));
  }
  sheet.summary = {{"threads", Kind::kCount, count},
                   {"wall_s", Kind::kSeconds, Seconds(WallTime(profile))},
                   {"cpu_s", Kind::kSeconds, Seconds(all.cpu_ns())},
                   {"ready_s", Kind::kSeconds, Seconds(all.ready_ns)},
                   {"blocked_s", Kind::kSeconds, Seconds(all.blocked_ns)},
                   {"other_cpu_s", Kind::kSeconds, Seconds(other_cpu_ns)}};
  return sheet;
}

}  // namespace sampler
