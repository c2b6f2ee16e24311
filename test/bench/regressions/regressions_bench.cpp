// Usage: regressions_bench [--trials 20] [--runs 10] [--seconds 3] [--hot 0,20] [--section 10]
//                          [--pool N] [--keep FOLDER]
// How often `sampler diff --fail-above 5` catches a real slowdown of so many percent; 0 is an
// identical build. The cases and their baseline take turns. The defaults take 40 minutes.
//
// --pool records only N runs of each case and draws the trials from them, which then overlap.
// --keep keeps the runs, so that a later call with the same --seconds records only what is missing.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>

#include "base/values.h"
#include "support/product.h"

namespace sampler::test {
namespace {

struct Case {
  std::string row;  // What is slower: "hot" or "marked". Empty for the baseline.
  double percent = 0;

  std::string name() const { return row.empty() ? "baseline" : absl::StrCat(row, "+", percent); }

  Arguments Command(long rounds) const {
    const std::string factor = absl::StrCat(1 + percent / 100);
    return {TestProgram("regression_workload"), absl::StrCat(rounds), row == "hot" ? factor : "1",
            row == "marked" ? factor : "1"};
  }
};

// Recorded runs, by case and turn.
class Pool {
 public:
  Pool(const std::string& folder, double seconds) : folder_(std::filesystem::absolute(folder)) {
    std::filesystem::create_directories(folder_);
    if (std::ifstream(folder_ / "rounds") >> rounds_) return;
    constexpr long kTrialRounds = 100;
    rounds_ = std::lround(seconds * kTrialRounds / Run(Case().Command(kTrialRounds)).cpu_s);
    std::ofstream(folder_ / "rounds") << rounds_;
  }

  void Record(const Case& variant, int turn) const {
    const std::string path = PathOf(variant, turn);
    if (std::filesystem::exists(path)) return;
    const Result result =
        Run(variant.Command(rounds_), Preloaded({.env = {{"SAMPLER_OUTPUT", path}}}));
    if (result.exit_code != 0) throw std::runtime_error("the workload failed: " + result.err);
  }

  void CopyRuns(const Case& variant, const std::vector<int>& turns, const TempFolder& to) const {
    for (const int turn : turns) std::filesystem::copy(PathOf(variant, turn), to.path());
  }

 private:
  std::string PathOf(const Case& variant, int turn) const {
    return folder_ / absl::StrCat(variant.name(), ".", turn, ".json");
  }

  std::filesystem::path folder_;
  long rounds_ = 0;
};

std::vector<std::vector<int>> TurnsOfEachTrial(int trials, int runs, int pool_size) {
  std::vector<int> turns(pool_size);
  std::iota(turns.begin(), turns.end(), 0);
  std::mt19937 random(1);
  std::vector<std::vector<int>> chosen;
  for (int next = 0; std::ssize(chosen) < trials; next += runs) {
    if (next + runs > pool_size) {
      std::ranges::shuffle(turns, random);
      next = 0;
    }
    chosen.emplace_back(turns.begin() + next, turns.begin() + next + runs);
  }
  return chosen;
}

void PrintScore(const Pool& pool, const Case& variant,
                const std::vector<std::vector<int>>& trials) {
  int caught = 0;
  int first = 0;
  int gate_failed = 0;
  double change_sum = 0;
  double half_width_sum = 0;
  for (const std::vector<int>& turns : trials) {
    const TempFolder before;
    const TempFolder after;
    pool.CopyRuns(Case(), turns, before);
    pool.CopyRuns(variant, turns, after);
    const Result result =
        Sampler({"diff", before.path(), after.path(), "--fail-above", "5", "--format", "json"});
    const View view = ParseView(result.out);
    const Record& row = view.Find("name", variant.row);
    const bool is_slower = row.Text("verdict") == "slower";
    caught += is_slower ? 1 : 0;
    first += is_slower && &row == &view.rows.front() ? 1 : 0;
    gate_failed += result.exit_code == 1 ? 1 : 0;
    change_sum += row.Number("change_pct");
    half_width_sum += (row.Number("high_pct") - row.Number("low_pct")) / 2;
  }
  const auto count = static_cast<double>(trials.size());
  absl::PrintF("%-12s %6d  %6d  %9d  %11d  %+.1f%% +- %.1f\n", variant.name(), trials.size(),
               caught, first, gate_failed, change_sum / count, half_width_sum / count);
}

int RunBenchmark(const Arguments& arguments) {
  const TempFolder scratch;
  std::map<std::string, std::string> options = {
      {"--trials", "20"},  {"--runs", "10"}, {"--seconds", "3"},        {"--hot", "0,20"},
      {"--section", "10"}, {"--pool", "0"},  {"--keep", scratch.path()}};
  for (std::size_t i = 0; i < arguments.size(); i += 2) {
    if (!options.contains(arguments[i]) || i + 1 == arguments.size()) {
      absl::FPrintF(stderr, "unknown option, or no value: %s\n", arguments[i]);
      return 2;
    }
    options[arguments[i]] = arguments[i + 1];
  }
  std::vector<Case> cases;
  for (const auto& [option, row] : {std::pair("--hot", "hot"), std::pair("--section", "marked")}) {
    for (const std::string& percent : base::SplitList(options[option])) {
      cases.push_back({.row = row, .percent = std::stod(percent)});
    }
  }
  const int trials = std::stoi(options["--trials"]);
  const int runs = std::stoi(options["--runs"]);
  const int asked_pool = std::stoi(options["--pool"]);
  const int pool_size = std::max(asked_pool > 0 ? asked_pool : trials * runs, runs);

  const Pool pool(options["--keep"], std::stod(options["--seconds"]));
  for (int turn = 0; turn < pool_size; ++turn) {
    absl::FPrintF(stderr, "\rrun %d of %d", turn + 1, pool_size);
    pool.Record(Case(), turn);
    for (const Case& variant : cases) pool.Record(variant, turn);
  }
  absl::PrintF("\ncase         trials  slower  and first  gate failed  mean estimate\n");
  for (const Case& variant : cases) {
    PrintScore(pool, variant, TurnsOfEachTrial(trials, runs, pool_size));
  }
  return 0;
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) { return sampler::test::RunBenchmark({argv + 1, argv + argc}); }
