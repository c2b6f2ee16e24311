#include "analysis/measure/measure.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/profile/thread_state.h"
#include "analysis/render/text.h"

namespace sampler {

double SamplingError::Of(double variance) const {
  return deviations * std::sqrt(variance + least_variance);
}

double SamplingError::OfWhole() const {
  return Of(std::accumulate(variance_by_stack.begin(), variance_by_stack.end(), 0.0));
}

std::string Measure::TitledText(Weight weight) const {
  return Text(weight) + (unit == &kNumber ? " " : " of ") + title;
}

bool Measure::CountsWaiting() const {
  return std::ranges::count(states, ThreadState::kBlocked) > 0;
}

Field Measure::FieldOf(const std::string& stem, Value value) const {
  return {stem + unit->suffix, unit->kind, std::move(value)};
}

std::string Measure::NumberText(double number) const { return FormatValue(number, unit->kind); }

std::vector<const Measure*> FamilyOf(const Measure& measure) {
  std::vector<const Measure*> family;
  for (const Measure* other : AllMeasures()) {
    if (std::string_view(other->family) == measure.family) family.push_back(other);
  }
  if (std::ranges::count(family, &measure) == 0) family.push_back(&measure);
  return family;
}

Weight WeighAll(const Profile& profile, const Measure& measure) {
  Weight sum = 0;
  measure.weigh(profile, [&](const Sample& /*where*/, Weight weight) { sum += weight; });
  return sum;
}

std::vector<Weight> SumByLeaf(const Profile& profile, const std::vector<Weight>& by_stack) {
  std::vector<Weight> by_function(profile.functions.size());
  for (Index stack = 0; stack < std::ssize(by_stack); ++stack)
    by_function[LeafFunction(profile, stack)] += by_stack[stack];
  return by_function;
}

std::vector<Weight> SelfByStack(const Profile& profile, const Measure& measure) {
  std::vector<Weight> sums(profile.stacks.size());
  measure.weigh(profile, [&](const Sample& where, Weight weight) { sums[where.stack] += weight; });
  return sums;
}

std::vector<Weight> WeightByThread(const Profile& profile, const Measure& measure) {
  std::vector<Weight> sums(profile.threads.size());
  if (measure.states.empty()) {
    measure.weigh(profile,
                  [&](const Sample& where, Weight weight) { sums[where.thread] += weight; });
  }
  for (const ThreadTotals& totals : profile.thread_totals) {
    if (measure.side) {
      sums[totals.thread] += measure.side == CpuSide::kUser ? totals.user_ns : totals.system_ns;
      continue;
    }
    for (const ThreadState state : measure.states)
      sums[totals.thread] += TimeInState(totals, state);
  }
  return sums;
}

}  // namespace sampler
