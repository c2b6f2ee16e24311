// What the intervals promise, over many seeded comparisons. `unit_diff -s [coverage]` shows the
// figures.
#include <cmath>

#include "analysis/diff/diff.h"
#include "analysis/diff/student.h"
#include "model.h"
#include "support/catch.h"

namespace sampler::test {
namespace {

constexpr int kTrials = 400;

// The standard error of a function's log ratio to the unchanged others, with the noise known.
double TheoreticalError(const Model& before, const Model& after, const std::string& name) {
  double variance = 0;
  for (const Model* model : {&before, &after}) {
    double others_cost = 0;
    double others_squared = 0;
    for (const ModelFunction& function : model->functions) {
      const bool is_unchanged = before.SecondsOf(function.name) == after.SecondsOf(function.name);
      if (function.name == name || !is_unchanged) continue;
      others_cost += function.seconds;
      others_squared += function.seconds * function.seconds;
    }
    const double sampling =
        kModelSampleSeconds / model->machine * (1 / model->SecondsOf(name) + 1 / others_cost);
    const double runs =
        std::pow(model->row_noise, 2) * (1 + others_squared / (others_cost * others_cost));
    variance += (sampling + runs) / model->runs;
  }
  return std::sqrt(variance);
}

struct Record {
  double covered = 0;      // The share of diffs in which every interval held the truth.
  double widest = 0;       // The largest of the functions' mean widths, over theory's.
  double gate_failed = 0;  // At 5%.
  double hot_caught = 0;   // Slower, and first among the functions.
  double section_caught = 0;
};

bool Holds(const Change& change, double truth) {
  return change.low <= truth && truth <= change.high;
}

Record RunTrials(const Model& before, const Model& after) {
  std::mt19937 random(1);
  const double machine = after.machine / before.machine;
  const auto total_of = [](const Model& model) {
    double seconds = 0;
    for (const ModelFunction& function : model.functions) seconds += function.seconds;
    return seconds;
  };
  // Bonferroni's, for as many intervals: the rows, the section, the run and the common factor.
  const double quantile = diffing::StudentQuantile(0.05 / (before.functions.size() + 3.0), 1000);
  Record record;
  std::vector<double> widths(before.functions.size());
  for (int trial = 0; trial < kTrials; ++trial) {
    const Profile old_runs = Simulate(before, random);
    const Diff diff = DiffProfiles(old_runs, Simulate(after, random), {});
    bool all_hold = Holds(diff.whole.change, machine * total_of(after) / total_of(before)) &&
                    diff.common && Holds(*diff.common, machine);
    for (const DiffRow& row : diff.rows) {
      all_hold =
          all_hold && Holds(row.change, after.SecondsOf(row.name) / before.SecondsOf(row.name));
    }
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string& name = before.functions[i].name;
      const Change& change = RowNamed(diff, name).change;
      widths[i] += std::log(change.high / change.low) /
                   (2 * quantile * TheoreticalError(before, after, name));
    }
    const DiffRow& first = *std::ranges::find(diff.rows, RowKind::kFunction, &DiffRow::kind);
    record.covered += all_hold ? 1 : 0;
    record.gate_failed += Regressions(diff, 5).empty() ? 0 : 1;
    record.hot_caught += first.name == "hot" && first.change.verdict == Verdict::kSlower ? 1 : 0;
    record.section_caught += RowNamed(diff, "solve").change.verdict == Verdict::kSlower ? 1 : 0;
  }
  record = {record.covered / kTrials, std::ranges::max(widths) / kTrials,
            record.gate_failed / kTrials, record.hot_caught / kTrials,
            record.section_caught / kTrials};
  CHECK(record.covered >= 0.93);
  CHECK(record.widest <= 1.5);
  return record;
}

TEST_CASE("Identical programs pass the gate, also on a slower machine", "[coverage]") {
  Model elsewhere = UsualModel();
  elsewhere.machine = GENERATE(1.0, 1.3);
  CHECK(RunTrials(UsualModel(), elsewhere).gate_failed <= 0.05);
}

TEST_CASE("20% more in a function of 40% is caught and ranked first", "[coverage]") {
  CHECK(RunTrials(UsualModel(), UsualModel().With("hot", 1.2)).hot_caught >= 0.95);
}

TEST_CASE("10% more in a section is caught", "[coverage]") {
  CHECK(RunTrials(UsualModel(), UsualModel().With("hot", 1.1)).section_caught >= 0.95);
}

TEST_CASE("The intervals hold where noise is large and several rows change", "[coverage]") {
  Model noisy = UsualModel();
  noisy.machine_noise = 0.2;
  noisy.row_noise = 0.1;
  Model changed = noisy.With("warm", 2).With("small9", 0.4);
  changed.machine = 0.8;
  CHECK(RunTrials(noisy, changed).gate_failed >= 0.95);
}

TEST_CASE("Student's quantiles are those of the tables") {
  CHECK(diffing::StudentQuantile(0.05, 1) == Approx(12.706).epsilon(1e-4));
  CHECK(diffing::StudentQuantile(0.05, 2) == Approx(4.3027).epsilon(1e-4));
  CHECK(diffing::StudentQuantile(0.01, 9) == Approx(3.2498).epsilon(1e-4));
  CHECK(diffing::StudentQuantile(0.001, 18) == Approx(3.9216).epsilon(1e-4));
}

}  // namespace
}  // namespace sampler::test
