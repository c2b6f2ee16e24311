#include "analysis/views/run/function_rows.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "analysis/profile/stacks.h"
#include "analysis/views/run/system_code.h"

namespace sampler {
namespace {

bool IsMostlyInCallees(const SelfAndTotal& time) { return time.self < time.total - time.self; }

// By total time alone, the top callers of every program would be _start, libc's inner workings and
// chains of wrappers. This leaves those out: libc counts where the program calls it, and a chain
// by its last link.
std::vector<bool> NotableCallers(const Profile& profile, const std::vector<SelfAndTotal>& times) {
  const std::vector<bool> is_system = SystemFunctions(profile);
  std::vector<bool> is_called_by_program(times.size());
  std::vector<bool> is_redundant(times.size());
  for (const Stack& stack : profile.stacks) {
    if (stack.parent == kNone) continue;
    const Index caller = LeafFunction(profile, stack.parent);
    const Ref<Function> callee = profile.locations[stack.location].function;
    if (!is_system[caller]) is_called_by_program[callee] = true;
    if (StartsTheProgram(profile.functions[callee]))
      is_redundant[caller] = is_redundant[callee] = true;
    // Where both stand for the same time, the outer one goes.
    const bool wraps = times[caller].self == 0 && times[caller].total == times[callee].total;
    if (wraps && caller != callee && !is_system[callee] && IsMostlyInCallees(times[callee])) {
      is_redundant[caller] = true;
    }
  }
  std::vector<bool> is_notable(times.size());
  for (std::size_t function = 0; function < times.size(); ++function) {
    is_notable[function] = IsMostlyInCallees(times[function]) && !is_redundant[function] &&
                           (!is_system[function] || is_called_by_program[function]);
  }
  return is_notable;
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

std::vector<Weight> SelfErrors(const Profile& profile, const Measure& measure) {
  std::vector<Weight> errors(profile.functions.size());
  if (measure.error == nullptr) return errors;
  const SamplingError error = measure.error(profile);
  std::vector<double> variances(errors.size());
  for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    variances[LeafFunction(profile, stack)] += error.variance_by_stack[stack];
  }
  std::ranges::transform(variances, errors.begin(), [&](double variance) {
    return std::llround(error.deviations * std::sqrt(variance));
  });
  return errors;
}

}  // namespace

std::vector<FunctionRow> FunctionRows(const Profile& profile, const Measure& measure) {
  const std::vector<SelfAndTotal> times =
      SumByGroup(profile, SelfByStack(profile, measure), FunctionOfEachLocation(profile),
                 profile.functions.size());
  const std::vector<bool> is_notable = NotableCallers(profile, times);
  const std::vector<SystemShares> system = SystemSharesByFunction(profile);
  const std::vector<Weight> errors = SelfErrors(profile, measure);
  std::vector<FunctionRow> rows;
  for (std::size_t index = 0; index < times.size(); ++index) {
    if (times[index].total == 0) continue;
    const Function& function = profile.functions[index];
    FunctionRow row{.name = function.name,
                    .function = static_cast<Index>(index),
                    .self = times[index].self,
                    .total = times[index].total,
                    .self_error = errors[index],
                    .system = system[index],
                    .is_notable_caller = is_notable[index]};
    if (function.module != kNone) row.module = profile.modules[function.module].name;
    rows.push_back(row);
  }
  AddCalls(profile, rows);
  std::ranges::sort(rows, std::less(), [](const FunctionRow& row) {
    return std::tuple(-row.self, -row.total, -row.calls.value_or(0), row.name, row.module);
  });
  return rows;
}

}  // namespace sampler
