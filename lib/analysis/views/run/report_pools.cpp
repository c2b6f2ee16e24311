#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>

#include "analysis/render/text.h"
#include "analysis/views/run/report_parts.h"
#include "analysis/views/run/thread_totals.h"

namespace sampler {
namespace {

constexpr std::size_t kPoolRows = 4;
constexpr std::size_t kFoldedNames = 2;

struct Pool {
  std::string name;
  std::int64_t threads = 0;
  ThreadTotals totals;
};

// "worker-1" and "worker-2" are the pool "worker-*".
std::string PoolName(const Profile& profile, const Thread& thread) {
  if (thread.tid == profile.processes[thread.process].pid) return thread.name + " (main)";
  const std::size_t stem = thread.name.find_last_not_of("0123456789") + 1;
  return stem == thread.name.size() ? thread.name : thread.name.substr(0, stem) + "*";
}

// The busiest first.
std::vector<Pool> PoolsOf(const Profile& profile, const std::vector<ThreadTotals>& threads) {
  std::map<std::string, Pool> by_name;
  for (const ThreadTotals& totals : threads) {
    const Thread& thread = profile.threads[totals.thread];
    const std::string name = PoolName(profile, thread);
    Pool& pool = by_name[name];
    const bool is_first = pool.name.empty();
    const bool is_numbered = name.ends_with('*');
    pool.name = is_numbered && (is_first || pool.name == thread.name) ? thread.name : name;
    pool.threads += thread.count;
    AddTotals(pool.totals, totals);
  }
  std::vector<Pool> pools;
  pools.reserve(by_name.size());
  for (auto& [name, pool] : by_name) pools.push_back(std::move(pool));
  std::ranges::stable_sort(pools, std::greater(),
                           [](const Pool& pool) { return pool.totals.cpu_ns(); });
  return pools;
}

Row PoolRow(const Pool& pool) {
  const ThreadTotals& totals = pool.totals;
  if (pool.threads == 0) return {Seconds(totals.cpu_ns()), {}, {}, {}, {}, pool.name};
  return {Seconds(totals.cpu_ns()),
          pool.threads,
          Percent(totals.cpu_ns(), totals.wall_ns()),
          Percent(totals.ready_ns, totals.wall_ns()),
          Percent(totals.blocked_ns, totals.wall_ns()),
          pool.name};
}

// One line for several pools.
Pool Folded(const std::vector<Pool>& pools, const std::string& label) {
  Pool folded;
  std::vector<std::string> names;
  for (const Pool& pool : pools) {
    folded.threads += pool.threads;
    AddTotals(folded.totals, pool.totals);
    if (names.size() < kFoldedNames) names.push_back(pool.name);
  }
  if (pools.size() > names.size()) names.emplace_back("...");
  folded.name = absl::StrCat(label, ": ", absl::StrJoin(names, ", "));
  return folded;
}

}  // namespace

std::string PoolsText(const Profile& profile, const TextStyle& style) {
  const Nanoseconds all_cpu_ns = SumOfTotals(profile.thread_totals).cpu_ns();
  const std::map<Index, Nanoseconds> idle_lives = IdleThreads(profile);
  std::vector<ThreadTotals> busy;
  std::vector<ThreadTotals> idle;
  for (const ThreadTotals& totals : TotalsByThread(profile)) {
    const Thread& thread = profile.threads[totals.thread];
    if (!DeservesRow(thread, totals.cpu_ns(), all_cpu_ns)) continue;
    (idle_lives.contains(totals.thread) ? idle : busy).push_back(totals);
  }
  std::vector<Pool> pools = PoolsOf(profile, busy);
  if (pools.size() > kPoolRows) {
    const std::vector<Pool> rest(pools.begin() + kPoolRows - 1, pools.end());
    pools.resize(kPoolRows - 1);
    pools.push_back(Folded(rest, "others"));
  }
  if (!idle.empty()) pools.push_back(Folded(PoolsOf(profile, idle), "idle"));
  if (pools.empty()) return "";

  Sheet sheet{.columns = {{"cpu_s", Kind::kSeconds},
                          {"threads", Kind::kCount},
                          {"running", Kind::kPercent},
                          {"ready", Kind::kPercent},
                          {"blocked", Kind::kPercent},
                          {"name", Kind::kText}}};
  for (const Pool& pool : pools) sheet.rows.push_back(PoolRow(pool));
  TextStyle all_rows = style;
  all_rows.top.reset();
  return RowsText(sheet, all_rows);
}

}  // namespace sampler
