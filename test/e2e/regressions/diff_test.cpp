// The commands' flags, output and exit codes, on made-up runs.
#include <absl/strings/str_cat.h>

#include "support/catch.h"
#include "support/product.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

class RunFolders {
 public:
  // Six runs in which `solve` takes about `solve_ms`. Returns their folder.
  std::string Record(const std::string& name, int solve_ms, const std::string& label = "",
                     const std::string& solve = "solve") {
    folder_.Write(name + "/notes.txt", "");
    for (int run = 0; run < 6; ++run) {
      Profile profile = MakeProfile({absl::StrCat("main;solve ", solve_ms + 20 * (run % 3), "ms"),
                                     absl::StrCat("main;load ", 3000 + 30 * (run % 2), "ms"),
                                     "main;save 3s", "main;save 2s wait=disk"});
      profile.functions.at(1).name = solve;
      Process& process = profile.processes[0];
      process.pid = process.start_unix_us = ++processes_;
      process.run = absl::StrCat(processes_);
      process.label = label;
      SaveProfile(profile, folder_, absl::StrCat(name, "/sampler.app.", processes_, ".json"));
    }
    return folder_ / name;
  }

 private:
  TempFolder folder_;
  int processes_ = 0;
};

TEST_CASE("The gate's exit code") {
  RunFolders runs;
  const std::string before = runs.Record("old", 4000);
  const std::string after = runs.Record("new", 4800);
  CHECK(Sampler({"diff", before, after}).exit_code == 0);
  CHECK(Sampler({"diff", before, after, "--fail-above", "5"}).exit_code == 1);
  CHECK(Sampler({"diff", before, after, "--fail-above", " 5% "}).exit_code == 1);
  CHECK(Sampler({"diff", before, after, "--fail-above", "25"}).exit_code == 0);
  CHECK(Sampler({"diff", after, before, "--fail-above", "5"}).exit_code == 0);
  CHECK(Sampler({"diff", before, after, "--fail-above", "5", "--exclude", "solve"}).exit_code == 0);
  CHECK(Sampler({"diff", before, after, "--fail-above", "soon"}).exit_code == 2);
  CHECK(Sampler({"diff", before, after + "/missing", "--fail-above", "5"}).exit_code == 2);
}

TEST_CASE("A diff's rows") {
  RunFolders runs;
  const Arguments diff = {"diff", runs.Record("old", 4000), runs.Record("new", 4800)};
  const View view = SamplerView(diff);
  const Record& first = view.rows.at(0);
  CHECK(first.Text("name") == "solve");
  CHECK(first.Text("kind") == "function");
  CHECK(first.Number("old_s") == Approx(4.02));
  CHECK(first.Number("new_s") == Approx(4.82));
  CHECK(first.Number("low_pct") < 19.9);
  CHECK(first.Number("high_pct") > 19.9);
  CHECK(view.summary.Number("common_change_pct") == Approx(0).margin(0.1));
  CHECK_THAT(view.summary.Text("notes"), HasText("can't tell a slower machine"));

  const View wall = SamplerView({"diff", diff[1], diff[2], "--clock", "wall", "--total"});
  CHECK(wall.Find("name", "main").Number("old_s") == Approx(12.035));
  CHECK_THAT(Sampler({"diff", diff[1], diff[2], "--format", "csv"}).out,
             HasText("name,kind,old_s,new_s,change_pct,low_pct,high_pct,verdict"));
}

TEST_CASE("A narrow terminal keeps a verdict whole") {
  RunFolders runs;
  const Result result = Run({"sh", "-c", "stty cols 80 <&1; exec \"$@\"", "sh", SamplerPath(),
                             "diff", runs.Record("old", 4000) + "/sampler.app.1.json",
                             runs.Record("new", 4800) + "/sampler.app.7.json"},
                            {.terminal = true});
  CHECK_THAT(result.out.substr(result.out.find("solve")), HasText(" runs)") && !HasText("..."));
}

TEST_CASE("With one run a side, diff says what can't be known") {
  RunFolders runs;
  const Result result =
      Sampler({"diff", runs.Record("old", 4000) + "/sampler.app.1.json",
               runs.Record("new", 4800) + "/sampler.app.7.json", "--fail-above", "5"});
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, HasText("one run a side") && HasText("inconclusive (~"));
}

TEST_CASE("A name can't break out of its Markdown cell") {
  RunFolders runs;
  const std::string name = "a|b`<img src=x>\n@team";
  const Result result =
      Sampler({"diff", runs.Record("old", 4000, "", name), runs.Record("new", 4800, "", name),
               "--format", "markdown", "--full-names"});
  CHECK_THAT(result.out, HasText("| `a\\|b'<img src=x>\\x0a@team` | function |"));
}

TEST_CASE("trend marks the revision where a function changed") {
  RunFolders runs;
  const Arguments trend = {"trend", runs.Record("z", 4000, "1.0"), runs.Record("second", 4010),
                           runs.Record("a", 5000, "2.0"), runs.Record("fourth", 4990)};
  std::string marks;
  for (const Record& row : SamplerView(trend).rows) {
    if (row.Text("name") == "solve") marks += row.Text("revision") + " ";
    if (row.Text("kind") == "function" && row.Text("changed") == "true") marks += "(changed) ";
  }
  CHECK(marks == "1.0 second 2.0 (changed) fourth ");
  CHECK_THAT(Sampler(trend).out, HasText("% at 2.0"));
  CHECK(Sampler({"trend", trend[1]}).exit_code == 2);
}

}  // namespace
}  // namespace sampler::test
