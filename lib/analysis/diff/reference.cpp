// Looks for the factor that explains the data with the fewest changes: a function that departs from
// it costs a fixed amount, and so does a factor other than 1.
#include "analysis/diff/reference.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

namespace sampler::diffing {
namespace {

// In squared standard errors. Far below what a verdict needs: a function that may have changed
// would bias all the others.
constexpr double kCostOfOwnChange = 2.5 * 2.5;
constexpr double kCostOfCommonChange = 1.5 * kCostOfOwnChange;
constexpr double kMisfitOfDoubt = 1.25 * 1.25;

struct Vote {
  const std::string* function = nullptr;
  double cost = 0;
  double log_ratio = 0;
  double log_error = 0;

  double Misfit(double log_factor) const {
    return std::pow((log_ratio - log_factor) / log_error, 2);
  }
};

// Measured against each run's speed relative to its own side, so that the ratio is the measured one
// and the error is without what all functions share.
Series AgainstRunSpeed(const Side& side, const PerRun& cost) {
  Series series = side.Sampled(cost);
  const double mean_cost = Mean(side.total_cost());
  for (const double total_cost : side.total_cost()) series.basis.push_back(total_cost / mean_cost);
  return series;
}

std::vector<Vote> CollectVotes(const Side& old_side, const Side& new_side) {
  const double total_cost = Sum(old_side.total_cost()) + Sum(new_side.total_cost());
  std::vector<Vote> votes;
  for (const auto& [name, old_cost] : old_side.functions()) {
    const auto found = new_side.functions().find(name);
    if (found == new_side.functions().end()) continue;
    const Estimate estimate =
        EstimateChange(AgainstRunSpeed(old_side, old_cost),
                       AgainstRunSpeed(new_side, found->second), kFamilyAlpha);
    // A large function is much of the run that it is measured against, which hides its noise.
    const double cost = Sum(old_cost) + Sum(found->second);
    constexpr double kLeastRest = 0.25;
    const double rest = std::max(1 - cost / total_cost, kLeastRest);
    votes.push_back({&name, cost, std::log(estimate.ratio), estimate.log_error / rest});
  }
  std::ranges::stable_sort(votes, std::greater(), &Vote::cost);
  return votes;
}

// Moves to the weighted mean of the functions that fit.
double Settle(const std::vector<Vote>& votes, double log_factor) {
  constexpr int kSteps = 4;
  for (int step = 0; step < kSteps; ++step) {
    double sum = 0;
    double weight = 0;
    for (const Vote& vote : votes) {
      if (vote.Misfit(log_factor) > kCostOfOwnChange) continue;
      sum += vote.log_ratio / std::pow(vote.log_error, 2);
      weight += 1 / std::pow(vote.log_error, 2);
    }
    if (weight > 0) log_factor = sum / weight;
  }
  return log_factor;
}

double FindLogFactor(const std::vector<Vote>& votes, double machine_error) {
  const auto cost = [&](double log_factor) {
    double sum = std::min(std::pow(log_factor / machine_error, 2), kCostOfCommonChange);
    for (const Vote& vote : votes) sum += std::min(vote.Misfit(log_factor), kCostOfOwnChange);
    return std::pair(sum, std::abs(log_factor));
  };
  constexpr std::size_t kMostStarts = 50;
  std::vector<double> candidates;
  for (const Vote& vote : std::span(votes).first(std::min(votes.size(), kMostStarts))) {
    candidates.push_back(Settle(votes, vote.log_ratio));
  }
  return candidates.empty() ? 0 : std::ranges::min(candidates, {}, cost);
}

// A rare function is often missed by one side. Leaving out just those would bias the rest.
void AddRareFunctions(const Side& side, const Side& other, std::set<std::string>& reference) {
  for (const auto& [name, cost] : side.functions()) {
    const bool is_rare = Sum(cost) / side.runs().sample_cost() < kCostOfOwnChange;
    if (is_rare && !other.functions().contains(name)) reference.insert(name);
  }
}

}  // namespace

Reference ChooseReference(const Side& old_side, const Side& new_side) {
  const std::vector<Vote> votes = CollectVotes(old_side, new_side);
  const Estimate whole = EstimateChange(old_side.Sampled(old_side.total_cost()),
                                        new_side.Sampled(new_side.total_cost()), kFamilyAlpha);
  const double log_factor = FindLogFactor(votes, whole.log_error);

  Reference reference;
  AddRareFunctions(old_side, new_side, reference.functions);
  AddRareFunctions(new_side, old_side, reference.functions);
  reference.beyond_doubt = reference.functions;
  for (const Vote& vote : votes) {
    const double misfit = vote.Misfit(log_factor);
    if (misfit <= kCostOfOwnChange) reference.functions.insert(*vote.function);
    if (misfit <= kMisfitOfDoubt) reference.beyond_doubt.insert(*vote.function);
  }
  return reference;
}

}  // namespace sampler::diffing
