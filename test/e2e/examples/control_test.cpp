// Runs the scripts of examples/control, and checks the profiles that they leave.
#include <filesystem>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

class Example : public TempFolder {
 public:
  explicit Example(const std::string& name) : profile_(*this / (name + ".json")) {
    const std::string build = std::filesystem::path(LibraryPath()).parent_path();
    const Result result =
        Run({SourcePath("examples/control/" + name + ".sh")},
            {.folder = path(),
             .env = {{"PATH", build + ":" + std::getenv("PATH")}, {"LD_LIBRARY_PATH", build}}});
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
    CHECK_THAT(result.out, HasText("solve"));
  }

  View Show(Arguments arguments) const {
    arguments.push_back(profile_);
    return SamplerView(arguments);
  }

 private:
  std::string profile_;
};

void CheckOnlyStage(const View& report, const std::string& expected) {
  CHECK(report.Find("name", expected).Number("total_pct") > 50);
  for (const char* stage : {"load", "solve", "save"}) {
    if (stage == expected || !report.Has("name", stage)) continue;
    CHECK(report.Find("name", stage).Number("total_pct") < 2);
  }
}

TEST_CASE("the example of the header") {
  const Example example("api");
  CheckOnlyStage(example.Show({"report", "--phase", "solve"}), "solve");
  CHECK(example.Show({"sections"}).Find("name", "step").Number("count") == 30);
}

TEST_CASE("the example of pragmas") {
  const Example example("pragma");
  CheckOnlyStage(example.Show({"report", "--section", "physics"}), "solve");
  CHECK(example.Show({"sections"}).Find("name", "frame").Number("count") == 40);
}

TEST_CASE("the examples of the signal and of sampler ctl write a file for each stage") {
  const Example example(GENERATE("signal", "ctl"));
  const std::vector<std::string> files = example.Find("*.phase?.json");
  REQUIRE(files.size() == 3);
  CheckOnlyStage(SamplerView({"report", files[0]}), "load");
  CheckOnlyStage(SamplerView({"report", files[1]}), "solve");
  CheckOnlyStage(SamplerView({"report", files[2]}), "save");
}

TEST_CASE("the example of settings") {
  const View report = Example("settings").Show({"report"});
  CHECK(report.Has("name", "solve"));
  CHECK(report.summary.Number("wall_s") == Approx(0.2).margin(0.1));
}

}  // namespace
}  // namespace sampler::test
