// What makes the command easy to use for someone who hasn't read the manual.
#include <absl/strings/str_split.h>

#include <filesystem>

#include "support/catch.h"
#include "support/product.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

struct Saved {
  explicit Saved(const Profile& profile) { SaveProfile(profile, folder); }

  Result Run(const Arguments& arguments) const {
    return Sampler(arguments, {.folder = folder.path()});
  }

  std::string Names(const Arguments& arguments) const {
    std::string names;
    for (const Record& row : SamplerView(arguments, {.folder = folder.path()}).rows) {
      names += row.Text("name") + " ";
    }
    return names;
  }

  TempFolder folder;
};

Profile ThreeFunctions() {
  return MakeProfile({"main;outer 100ms", "main;outer;busy 500ms", "main;idle 200ms"});
}

TEST_CASE("The overview begins with the commands that matter most") {
  const std::string overview = Sampler({"--help"}).out;
  CHECK(overview.find("\n  ") == overview.find("\n  run "));
  CHECK_THAT(overview, HasText("Did it get slower?\n  compare "));
}

TEST_CASE("A mistyped command or flag gets the nearest one") {
  const Saved saved(ThreeFunctions());
  CHECK_THAT(saved.Run({"lokcs"}).err, HasText("did you mean locks"));
  CHECK_THAT(saved.Run({"report", "--exlcude", "idle"}).err, HasText("did you mean --exclude"));
  CHECK_THAT(saved.Run({"run", "--haep", "--", "true"}).err, HasText("did you mean --heap"));
  CHECK_THAT(saved.Run({"zzzzzzzz"}).err, !HasText("did you mean"));
}

TEST_CASE("--sort takes a key or a heading, and comes before --top") {
  const Saved saved(ThreeFunctions());
  CHECK(saved.Names({"report", "--sort", "total_s"}) == "main outer busy idle ");
  CHECK(saved.Names({"report", "--sort", " Total", "--top", "2"}) == "main outer ");
  CHECK(saved.Names({"report", "--sort", "name"}) == "busy idle main outer ");
  CHECK(saved.Names({"report", "--sort", "self", "--reverse"}) == "main outer idle busy ");
  CHECK(saved.Names({"report", "--sort", "function"}) == "busy idle main outer ");
  CHECK(saved.Run({"report", "--sort=-self"}).exit_code == 2);
  const std::string text = saved.Run({"report", "--sort", "total"}).out;
  CHECK(text.find("outer") < text.find("busy"));
  const Result unknown = saved.Run({"report", "--sort", "colour"});
  CHECK(unknown.exit_code == 2);
  CHECK_THAT(unknown.err, HasText("self_s"));
}

TEST_CASE("Shortened names keep the part that tells them apart") {
  const std::string padding(150, 'x');
  const Saved saved(MakeProfile({
      "main;Table<Apple>::Find(int) 300ms",
      "main;Table<Pear>::Find(int) 200ms",
      "main;Alone<Plum>::Find(int) 200ms",
      "main;" + padding + "_north_" + padding + " 100ms",
      "main;" + padding + "_south_" + padding + " 100ms",
  }));
  CHECK_THAT(saved.Run({"report"}).out, HasText("Apple") && HasText("Pear") && !HasText("Plum") &&
                                            HasText("north") && HasText("south"));
}

TEST_CASE("The report ends with commands that suit the profile, and they work") {
  const auto [sample, suggestion] = GENERATE(table<std::string, std::string>({
      {"main;take 2s lock=table holder=main", "sampler locks"},
      {"main;poll 2s wait=sleep", "sampler tree --measure wall"},
      {"main;copy@libc.so.6 2s", "sampler callers copy"},
  }));
  const Saved saved(MakeProfile({"main;solve 300ms", sample}));
  const std::string report = saved.Run({"report"}).out;
  const std::size_t start = report.find(suggestion);
  INFO(report);
  REQUIRE(start != std::string::npos);
  CHECK(start > report.find("Next:"));
  const std::string command = report.substr(start, report.find("  ", start) - start);
  const Arguments words = absl::StrSplit(command, ' ');
  CHECK(saved.Run({words.begin() + 1, words.end()}).exit_code == 0);
}

TEST_CASE("A note stands above the views that it bears on") {
  Profile profile = ThreeFunctions();
  profile.processes[0].notes = {{.code = "snapshot-signal-taken", .text = "It handles SIGUSR2."},
                                {.code = "memory-cap-time", .text = "The cap was reached."}};
  const Saved saved(profile);
  for (const char* view : {"report", "tree", "threads"}) {
    CHECK_THAT(saved.Run({view}).out, !HasText("SIGUSR2") && HasText("The cap"));
  }
  CHECK_THAT(saved.Run({"phases"}).out, HasText("SIGUSR2") && HasText("The cap"));
}

TEST_CASE("A bad --sort doesn't cost a run its report") {
  const TempFolder folder;
  const RunOptions options{.folder = folder.path()};
  CHECK(Sampler({"run", "--reverse", "true"}, options).exit_code == 2);
  CHECK(folder.Find("*.json").empty());
  CHECK_THAT(Sampler({"run", "--sort", "colour", "true"}, options).err,
             HasText("--sort takes one of") && HasText("Profile: "));
}

TEST_CASE("Next steps name a folder only if it holds just that run") {
  const TempFolder folder;
  const auto run = [&] {
    return Sampler({"run", "-o", "out/", "sh", "-c", "sleep 0; sleep 0; :"},
                   {.folder = folder.path()})
        .err;
  };
  CHECK_THAT(run(), HasText("sampler processes out "));
  CHECK_THAT(run(), HasText("sampler processes out/sampler.sh."));
}

void SaveRuns(const TempFolder& folder, const std::string& side, const Arguments& samples) {
  std::filesystem::create_directory(folder / side);
  for (int run = 1; run <= 5; ++run) {
    Profile profile = MakeProfile(samples);
    profile.processes[0].pid += run + (side == "old" ? 0 : 10);
    profile.processes[0].run = side + std::to_string(run);
    SaveProfile(profile, folder, side + "/" + std::to_string(run) + ".json");
  }
}

TEST_CASE("Time that was [unsampled] on one side is not taken for a change") {
  const TempFolder folder;
  SaveRuns(folder, "old", {"main;solve 10s", "main;load 10s", "[unsampled] 20s count=0"});
  SaveRuns(folder, "new", {"main;solve 30s", "main;load 10s"});
  const std::string command = GENERATE("diff", "trend");
  const RunOptions options{.folder = folder.path()};
  const View view = SamplerView({command, "old", "new"}, options);
  REQUIRE(view.Has("name", "solve"));
  CHECK_FALSE(view.Has("verdict", "slower"));
  CHECK_FALSE(view.Has("verdict", "faster"));
  CHECK_THAT(Sampler({command, "old", "new"}, options).out, HasText("[unsampled] time"));
}

TEST_CASE("A trend's revisions run from left to right") {
  const TempFolder folder;
  SaveRuns(folder, "old", {"main 1s"});
  SaveRuns(folder, "new", {"main 1s"});
  const std::string text = Sampler({"trend", "old", "new"}, {.folder = folder.path()}).out;
  CHECK(text.find(" old ") < text.find(" new "));
  CHECK(text.find(" new ") < text.find(" changed\n"));
}

TEST_CASE("diff and trend show the rows that changed, and the others on request") {
  const TempFolder folder;
  SaveRuns(folder, "old",
           {"main;changed 20s", "main;steady 20s", "main;calm 20s", "main;quiet 20s"});
  SaveRuns(folder, "new",
           {"main;changed 30s", "main;steady 20s", "main;calm 20s", "main;quiet 20s"});
  const std::string command = GENERATE("diff", "trend");
  const RunOptions options{.folder = folder.path()};
  CHECK_THAT(Sampler({command, "old", "new"}, options).out,
             HasText("\nchanged ") && !HasText("\nsteady ") && HasText("Not shown (--all)"));
  CHECK_THAT(Sampler({command, "old", "new", "--all"}, options).out, HasText("\nsteady "));
  CHECK(SamplerView({command, "old", "new"}, options).Has("name", "steady"));
}

}  // namespace
}  // namespace sampler::test
