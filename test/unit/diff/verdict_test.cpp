#include <cmath>

#include "analysis/diff/diff.h"
#include "analysis/diff/line_matching.h"
#include "analysis/diff/runs.h"
#include "analysis/diff/stable_names.h"
#include "analysis/diff/steps.h"
#include "model.h"
#include "support/catch.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

Diff DiffOf(const Model& before, const Model& after, const DiffOptions& options = {}) {
  std::mt19937 random(2);
  const Profile old_runs = Simulate(before, random);
  return DiffProfiles(old_runs, Simulate(after, random), options);
}

TEST_CASE("Slower everywhere fails the gate only if the runs were interleaved") {
  const Model before = GENERATE(UsualModel(), Model{.functions = {{"only", 3}}});
  Model after = before;
  after.machine = 1.25;
  const Diff apart = DiffOf(before, after);
  CHECK(apart.whole.change.low > 1);
  CHECK(apart.whole.change.verdict == Verdict::kInconclusive);
  CHECK(Regressions(apart, 5).empty());

  const Diff interleaved = DiffOf(before, after, {.interleaved = true});
  CHECK(interleaved.whole.change.verdict == Verdict::kSlower);
  CHECK_FALSE(Regressions(interleaved, 5).empty());
  CHECK(Regressions(interleaved, 50).empty());
}

TEST_CASE("A function that is most of the run is not taken for the machine") {
  const Model before{.functions = {{"most", 2.4}, {"rest", 0.6}}};
  const Diff diff = DiffOf(before, before.With("most", 1.3));
  CHECK(diff.rows.front().name == "most");
  CHECK(diff.rows.front().change.verdict == Verdict::kSlower);
  CHECK(RowNamed(diff, "rest").change.verdict != Verdict::kFaster);
  CHECK(diff.whole.change.verdict == Verdict::kSlower);
}

TEST_CASE("Every row's change has the same common factor taken out") {
  // The rest is too small to tell a change of the large function from one of the machine.
  const Model before{.functions = {{"most", 0.5}, {"rest", 0.05}}, .machine_noise = 0.005};
  const Diff diff = DiffOf(before, before.With("most", 1.25), {.interleaved = true});
  const DiffRow& most = RowNamed(diff, "most");
  CHECK(most.change.verdict == Verdict::kSlower);
  const double common = diff.common ? diff.common->ratio : 1;
  CHECK(most.change.ratio * common == Approx(most.new_cost / most.old_cost).epsilon(0.05));
}

TEST_CASE("New and vanished functions are ranked by their time") {
  Model after = UsualModel();
  after.functions[2] = {"fresh", 0.8};
  const Diff diff = DiffOf(UsualModel(), after);
  CHECK(diff.rows[0].name == "fresh");
  CHECK(diff.rows[0].change.verdict == Verdict::kSlower);
  CHECK(diff.rows[1].name == "mild");
  CHECK(diff.rows[1].change.verdict == Verdict::kFaster);
}

TEST_CASE("The gate spares a row under 2% of the run") {
  const Diff diff = DiffOf(UsualModel(), UsualModel().With("small1", 2.8));
  CHECK(RowNamed(diff, "small1").change.verdict == Verdict::kSlower);
  CHECK(Regressions(diff, 5).empty());
}

TEST_CASE("One run a side settles only a very large change") {
  Model once = UsualModel();
  once.runs = 1;
  const Change small = RowNamed(DiffOf(once, once.With("hot", 1.2)), "hot").change;
  CHECK(small.verdict == Verdict::kInconclusive);
  CHECK(small.runs_needed > 1);
  CHECK(RowNamed(DiffOf(once, once.With("hot", 4)), "hot").change.verdict == Verdict::kSlower);
}

TEST_CASE("The suggested number of runs settles an inconclusive row") {
  Model before = UsualModel();
  before.runs = 4;
  const Change doubtful = RowNamed(DiffOf(before, before), "warm").change;
  REQUIRE(doubtful.verdict == Verdict::kInconclusive);
  before.runs = static_cast<int>(doubtful.runs_needed.value_or(0));
  const Change narrow = RowNamed(DiffOf(before, before), "warm").change;
  const double room = std::max(std::abs(std::log(doubtful.ratio)), 0.025);
  CHECK(std::log(narrow.high / narrow.low) / 2 < 2 * room);
}

TEST_CASE("Total time blames the callers too") {
  const Diff diff = DiffOf(UsualModel(), UsualModel().With("hot", 2), {.inclusive = true});
  CHECK(RowNamed(diff, "main").change.ratio == Approx(1.4).margin(0.05));
  CHECK(RowNamed(diff, "main").change.verdict == Verdict::kSlower);
}

TEST_CASE("Names lose what the compiler numbers") {
  CHECK(StableName("solve.constprop.3") == "solve");
  CHECK(StableName("f(int) [clone .isra.0] [clone .cold]") == "f(int)");
  CHECK(StableName("main::{lambda(int)#12}::operator()(int) const") ==
        "main::{lambda(int)}::operator()(int) const");
  CHECK(StableName("main::$_3::operator()() const") ==
        StableName("main::$_14::operator()() const"));
  CHECK(StableName("f()::'lambda0'()::operator()()") == "f()::'lambda'()::operator()()");
  CHECK(StableName("step._omp_fn.2") == StableName("step._omp_fn.0"));
  CHECK(StableName("sha256<64>(int)") == "sha256<64>(int)");
}

TEST_CASE("Code without symbols is matched by offset only within one build") {
  Profile before = MakeProfile({"main;x@libz.so 1s"});
  before.functions.back().named = false;
  before.modules.back().build_id = "aa";
  Profile after = before;
  CHECK_THAT(DiffProfiles(before, after, {}).rows.at(0).name, HasText("libz.so+0x"));
  after.modules.back().build_id = "bb";
  CHECK(DiffProfiles(before, after, {}).rows.at(0).name == "[unnamed in libz.so]");
}

TEST_CASE("Lines are followed when they move") {
  using Matches = std::map<int, int>;
  SECTION("without text, although their shares have swapped") {
    CHECK(diffing::MatchLines({{10, {7}}, {11, {3}}}, {{30, {3}}, {31, {7}}}) ==
          Matches{{10, 30}, {11, 31}});
  }
  SECTION("by their text, around an inserted and an edited line") {
    CHECK(diffing::MatchLines({{1, {1, "a"}}, {2, {1, "b"}}, {3, {1, "c(1)"}}},
                              {{5, {1, "a"}}, {6, {1, "new"}}, {7, {1, "b"}}, {8, {1, "c(2)"}}}) ==
          Matches{{1, 5}, {2, 7}, {3, 8}});
  }
}

TEST_CASE("A run is a process tree, or a set of ranks") {
  const Profile profile{.processes = {{.run = "a"},
                                      {.run = "a"},
                                      {.run = "b", .rank = 1},
                                      {.run = "c", .rank = 0},
                                      {.run = "d", .rank = 0},
                                      {.run = "e", .rank = 1}}};
  CHECK(diffing::RunOfEachProcess(profile) == std::vector<Index>{0, 0, 1, 1, 2, 2});
}

TEST_CASE("A history of single runs shows where it changed") {
  const auto steps_of = [](const std::vector<double>& row, const std::vector<double>& rest) {
    diffing::History history;
    for (std::size_t i = 0; i < row.size(); ++i) {
      history.push_back({{row[i]}, kModelSampleSeconds, {rest[i]}, kModelSampleSeconds});
    }
    std::vector<std::size_t> revisions;
    for (const auto& step : diffing::FindSteps(history, 5, 0.001))
      revisions.push_back(step.revision);
    return revisions;
  };
  const std::vector<double> flat = {3.0, 3.06, 2.97, 3.03, 2.94, 3.0, 3.05, 2.99};
  const std::vector<double> step = {3.03, 2.97, 3.0, 3.06, 3.01, 4.5, 4.56, 4.44};
  CHECK(steps_of(step, flat) == std::vector<std::size_t>{5});
  CHECK(steps_of(flat, step).empty());  // Another row changed.
  CHECK(steps_of(step, step).empty());  // The machine did.
}

}  // namespace
}  // namespace sampler::test
