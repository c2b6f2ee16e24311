#include "analysis/report/function_rows.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/profile/stacks.h"

namespace sampler {
namespace {

// For each function, whether it calls no more than one other in stacks that have time.
std::vector<bool> HasOneCallee(const Profile& profile, Clock clock) {
  const std::vector<Nanoseconds> totals =
      TotalTimeByStack(profile, SelfTimeByStack(profile, clock));
  std::vector<Index> callees(profile.functions.size(), kNone);
  std::vector<bool> has_one(profile.functions.size(), true);
  for (Index stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    const Index parent = profile.stacks[stack].parent;
    if (parent == kNone || totals[stack] == 0) continue;
    const Index caller = LeafFunction(profile, parent);
    const Index callee = LeafFunction(profile, stack);
    if (callees[caller] != kNone && callees[caller] != callee) has_one[caller] = false;
    callees[caller] = callee;
  }
  return has_one;
}

// Adds the counts of the probes to the rows of their functions, or as rows without time.
void AddCalls(const Profile& profile, std::vector<FunctionRow>& rows) {
  struct Counted {
    std::int64_t calls = 0;
    int rows = 0;
  };
  std::map<std::pair<std::string_view, std::string_view>, Counted> counted;
  for (const Probe& probe : profile.probes) {
    if (probe.problem.empty()) counted[{probe.name, probe.module}];
  }
  for (const CallTotals& totals : profile.call_totals) {
    const Probe& probe = profile.probes[totals.probe];
    counted[{probe.name, probe.module}].calls += totals.count;
  }
  const auto find = [&](const FunctionRow& row) -> Counted* {
    auto found = counted.find({row.name, row.module});
    if (found == counted.end()) found = counted.find({row.name, ""});
    return found == counted.end() ? nullptr : &found->second;
  };
  for (const FunctionRow& row : rows) {
    if (Counted* probe = find(row)) ++probe->rows;
  }
  // Of two static functions with one name, nobody knows which had the calls.
  for (FunctionRow& row : rows) {
    if (const Counted* probe = find(row); probe && probe->rows == 1) row.calls = probe->calls;
  }
  for (const auto& [key, probe] : counted) {
    if (probe.rows == 1 || probe.calls == 0) continue;
    rows.push_back({.name = key.first, .module = key.second, .calls = probe.calls});
  }
}

}  // namespace

std::vector<FunctionRow> FunctionRows(const Profile& profile, Clock clock) {
  const std::vector<SelfAndTotal> times = TimeByFunction(profile, clock);
  const std::vector<bool> has_one_callee = HasOneCallee(profile, clock);
  std::vector<FunctionRow> rows;
  for (std::size_t index = 0; index < times.size(); ++index) {
    if (times[index].total_ns == 0) continue;
    const Function& function = profile.functions[index];
    FunctionRow row{.name = function.name,
                    .self_ns = times[index].self_ns,
                    .total_ns = times[index].total_ns,
                    .passes_through = has_one_callee[index] && times[index].self_ns == 0};
    if (function.module != kNone) row.module = profile.modules[function.module].name;
    rows.push_back(row);
  }
  AddCalls(profile, rows);
  std::ranges::sort(rows, std::less(), [](const FunctionRow& row) {
    return std::tuple(-row.self_ns, -row.total_ns, -row.calls.value_or(0), row.name, row.module);
  });
  return rows;
}

}  // namespace sampler
