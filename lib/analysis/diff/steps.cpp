// Starts with a step at every revision, and removes the weakest doubtful one until all are certain.
#include "analysis/diff/steps.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace sampler::diffing {
namespace {

Series Pool(std::span<const Series> revisions) {
  Series pooled;
  for (const Series& one : revisions) {
    pooled.cost.insert(pooled.cost.end(), one.cost.begin(), one.cost.end());
    pooled.basis.insert(pooled.basis.end(), one.basis.begin(), one.basis.end());
    pooled.sample_cost = std::max(pooled.sample_cost, one.sample_cost);
    pooled.basis_sample_cost = std::max(pooled.basis_sample_cost, one.basis_sample_cost);
  }
  return pooled;
}

// The share alone also moves when another row changes, and the time alone when the machine does.
// So one must be certain, and the other go at least half as far.
bool Confirms(const Estimate& certain, const Estimate& other) {
  if (!certain.IsDecided()) return false;
  const double halfway = std::sqrt(certain.ratio);
  return certain.ratio > 1 ? other.ratio >= halfway : other.ratio <= halfway;
}

struct Boundary {
  Step step;
  bool is_certain = false;
  double strength = 0;
};

Boundary TestBoundary(const Series& before, const Series& after, double margin_percent,
                      double alpha) {
  const Estimate time =
      EstimateChange({before.cost, before.sample_cost}, {after.cost, after.sample_cost}, alpha);
  const Estimate share = EstimateChange(before, after, alpha);
  const bool is_large = std::abs(ChangePercent(time.ratio)) > margin_percent;
  const double weight = 1 / (1.0 / before.cost.size() + 1.0 / after.cost.size());
  return {.step = {.ratio = time.ratio},
          .is_certain = is_large && (Confirms(time, share) || Confirms(share, time)),
          .strength = std::abs(Mean(after.cost) - Mean(before.cost)) * std::sqrt(weight)};
}

}  // namespace

std::vector<Step> FindSteps(const History& history, double margin_percent, double alpha) {
  std::vector<Boundary> boundaries;
  for (std::size_t revision = 1; revision < history.size(); ++revision) {
    boundaries.push_back({.step = {.revision = revision}});
  }
  const auto test = [&](std::size_t index) {
    if (index >= boundaries.size()) return;
    const std::size_t start = index == 0 ? 0 : boundaries[index - 1].step.revision;
    const std::size_t middle = boundaries[index].step.revision;
    const std::size_t end =
        index + 1 == boundaries.size() ? history.size() : boundaries[index + 1].step.revision;
    boundaries[index] =
        TestBoundary(Pool(std::span(history).subspan(start, middle - start)),
                     Pool(std::span(history).subspan(middle, end - middle)), margin_percent, alpha);
    boundaries[index].step.revision = middle;
  };
  for (std::size_t index = 0; index < boundaries.size(); ++index) test(index);

  while (!boundaries.empty()) {
    const auto weakest = std::ranges::min_element(boundaries, {}, [](const Boundary& one) {
      return std::pair(one.is_certain, one.strength);
    });
    if (weakest->is_certain) break;
    const auto index = static_cast<std::size_t>(weakest - boundaries.begin());
    boundaries.erase(weakest);
    if (index > 0) test(index - 1);
    test(index);
  }

  std::vector<Step> steps;
  steps.reserve(boundaries.size());
  for (const Boundary& boundary : boundaries) steps.push_back(boundary.step);
  return steps;
}

}  // namespace sampler::diffing
