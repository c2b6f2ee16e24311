#include <map>
#include <random>

#include "runtime/recording/path_table.h"
#include "support/catch.h"

namespace sampler::runtime {
namespace {

// By stack. Under kNone is 1 if the chain reaches the start.
std::map<Index, Nanoseconds> TotalsOfChain(const PathTable& path, StepId token) {
  std::map<StepId, const PathStep*> by_id;
  for (const PathStep& step : path.rows.steps) by_id[step.id] = &step;
  std::map<Index, Nanoseconds> totals;
  for (; by_id.contains(token); token = by_id[token]->previous) {
    totals[by_id[token]->stack] += by_id[token]->duration;
  }
  totals[kNone] = token == 0 ? 1 : 0;
  return totals;
}

TEST_CASE("Folding the path keeps every total of every live token's chain") {
  constexpr std::size_t kMostRows = 1000;
  constexpr int kSteps = 50000;
  std::mt19937 random(GENERATE(1, 2, 3));
  Nanoseconds time = Now() - kSteps * kNsPerUs;
  Ledger ledger(time);
  const Index account = ledger.AccountOf(ledger.AddThread(1, time));

  // The last thread falls idle early, and keeps an old token.
  std::vector<StepId> tokens(5);
  std::vector<std::map<Index, Nanoseconds>> truth(tokens.size(), {{kNone, 1}});
  PathTable path;
  for (int turn = 0; turn < kSteps; ++turn, time += kNsPerUs) {
    const std::size_t awake = tokens.size() - (turn < kSteps / 10 ? 0 : 1);
    const std::size_t thread = random() % awake;
    if (const std::size_t waker = random() % (4 * awake); waker < awake) {
      tokens[thread] = tokens[waker];
      truth[thread] = truth[waker];
    }
    const PathStep step{.id = NewStepId(),
                        .previous = tokens[thread],
                        .time = time,
                        .duration = static_cast<Nanoseconds>(1 + random() % kNsPerUs),
                        .account = account,
                        .stack = static_cast<Index>(2 + random() % 20)};
    path.rows.steps.push_back(step);
    tokens[thread] = step.id;
    truth[thread][step.stack] += step.duration;
    if (path.IsFull(kMostRows)) REQUIRE(path.Fold(tokens, kMostRows, ledger));
  }
  CHECK(path.rows.size() <= kMostRows);
  for (std::size_t thread = 0; thread < tokens.size(); ++thread) {
    CHECK((TotalsOfChain(path, tokens[thread]) == truth[thread]));
  }
}

}  // namespace
}  // namespace sampler::runtime
