#include "analysis/views/run/next_steps.h"

#include <algorithm>
#include <optional>

#include "analysis/measure/critical_time.h"
#include "analysis/profile/heap_blocks.h"
#include "analysis/profile/stacks.h"
#include "analysis/render/names.h"
#include "analysis/views/run/lock_kinds.h"
#include "analysis/views/run/run_summary.h"
#include "base/function_name.h"

namespace sampler {
namespace {

constexpr double kNotableLockWaitPct = 10;  // Of the wall time.
constexpr double kMostlyWaitingPct = 50;
constexpr std::size_t kLongestNameToType = 40;

Nanoseconds TimeWaitedForLocks(const Profile& profile) {
  const std::vector<const LockKind*> kinds = LockKindsOfSamples(profile);
  Nanoseconds waited_ns = 0;
  for (std::size_t row = 0; row < kinds.size(); ++row) {
    if (kinds[row] != nullptr && kinds[row]->is_exclusive)
      waited_ns += profile.samples[row].duration_ns;
  }
  return waited_ns;
}

// What the user asked to have recorded comes before what was merely found.
std::optional<NextStep> StepForTheRun(const Profile& profile, const Measure& measure) {
  const bool is_usual = &measure == AllMeasures().front();
  if (!profile.deadlocks.empty()) return NextStep{{"locks"}, "the deadlock"};
  if (is_usual && HasHeap(profile))
    return NextStep{{"tree", "--measure", "peak"}, "who holds the memory"};
  if (is_usual && HasCriticalPath(profile))
    return NextStep{{"tree", "--measure", "critical"}, "what holds up the end"};
  if (!profile.call_totals.empty()) return NextStep{{"calls"}, "counts and times of calls"};
  const Nanoseconds wall_ns = WallTime(profile);
  if (Percent(TimeWaitedForLocks(profile), wall_ns) >= kNotableLockWaitPct) {
    return NextStep{{"locks"}, "who kept the threads waiting"};
  }
  if (!profile.sections.empty()) return NextStep{{"sections"}, "counts and times of sections"};
  if (ProcessCount(profile) > 1) return NextStep{{"processes"}, "the time of each process"};
  Nanoseconds cpu_ns = 0;
  for (const ThreadTotals& totals : profile.thread_totals) cpu_ns += totals.cpu_ns();
  if (is_usual && Percent(cpu_ns, wall_ns) < kMostlyWaitingPct) {
    return NextStep{{"tree", "--measure", "wall"}, "where it waits"};
  }
  return std::nullopt;
}

std::optional<NextStep> StepForTopFunction(const Profile& profile, const Measure& measure) {
  std::vector<Weight> by_stack(profile.stacks.size());
  measure.weigh(profile, [&](const Sample& where, Weight weight) {
    if (where.count > 0) by_stack[where.stack] += weight;
  });
  const std::vector<Weight> self = SumByLeaf(profile, by_stack);
  const auto most = std::ranges::max_element(self);
  if (most == self.end() || *most == 0) return std::nullopt;
  const Function& top = profile.functions[most - self.begin()];
  const std::string name = base::PlainName(top.name);
  const bool can_be_typed =
      top.module != kNone && name.size() <= kLongestNameToType && name == Printable(name) &&
      name.find_first_of("*?[,") == std::string::npos && !name.starts_with('-');
  if (!can_be_typed) return NextStep{{"tree"}, "the call tree"};
  const bool is_own = profile.modules[top.module].name == FirstProcess(profile).program;
  if (is_own && top.named) return NextStep{{"annotate", name}, "its lines, if built with -g"};
  return NextStep{{"callers", name}, "who calls it"};
}

}  // namespace

std::vector<NextStep> NextSteps(const Profile& profile, const Measure& measure) {
  std::vector<NextStep> steps;
  if (const auto step = StepForTheRun(profile, measure)) steps.push_back(*step);
  if (auto step = StepForTopFunction(profile, measure)) {
    if (&measure != AllMeasures().front())
      step->words.insert(step->words.end(), {"--measure", std::string(measure.name)});
    steps.push_back(*step);
  }
  return steps;
}

}  // namespace sampler
