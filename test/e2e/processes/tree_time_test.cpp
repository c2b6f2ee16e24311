// A tree's time adds up to what the kernel accounts to it.
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/profile/write.h"
#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

const char* const kUnprofiled = "[unprofiled children]";

// `script` gets tree_shapes as $0 and its static twin as $1.
Arguments Script(const std::string& script) {
  return {"sh", "-c", script, TestProgram("tree_shapes"), TestProgram("tree_shapes_static")};
}

double WithOwnThread(const View& report) {
  return report.summary.Number("cpu_s") + report.summary.Number("sampler_cpu_s");
}

TEST_CASE("Workers that drop their user arrive whole, in a folder that is closed to them") {
  if (geteuid() != 0) return Skip("Only root can drop its user");
  const std::string twist = GENERATE("", "chroot", "daemon", "killed");
  CAPTURE(twist);
  const TempFolder folder;
  REQUIRE(chmod(folder.path().c_str(), S_IRWXU) == 0);
  // The pipe stays open until the daemons too have ended.
  const Result result =
      Run(Script("\"$0\" drop " + twist + " | cat"), Preloaded({.folder = folder.path()}));
  CHECK_THAT(result.err, !HasText("sampler"));
  const View cpu = SamplerView({"report", folder.path()});
  CHECK(cpu.Find("name", "serve").Number("total_s") ==
        Approx(PrintedTruth(result.out).at("serve")).epsilon(0.1));
  const View wall = SamplerView({"report", "--measure", "wall", folder.path()});
  CHECK(wall.Find("name", "await_request").Number("total_s") > 0.25);
  for (const std::string& file : folder.Find("*.json")) CHECK(SchemaErrors(file).empty());
}

TEST_CASE("A file that was being rewritten in place reads as its last whole copy") {
  const std::string before = ProfileToJson(MakeProfile({"before 4ms"}));
  const std::string after = ProfileToJson(MakeProfile({"main;after 8ms"}));
  const std::string separator(format::kProfileSeparator);
  const std::string half = after.substr(0, after.size() / 2);
  const std::map<std::string, std::string> stages = {
      {before + separator, "before"},
      {before + separator + half, "before"},
      {before + separator + after + separator + half, "after"},
      {half + before.substr(half.size()) + separator + after, "after"},
      {after + half + separator + after, "after"}};
  const TempFolder folder;
  for (const auto& [contents, function] : stages) {
    CHECK(SamplerView({"report", folder.Write("p.json", contents)}).Has("name", function));
  }
  CHECK_THAT(Sampler({"report", folder.Write("p.json", half)}).err, HasText("cut off"));
}

TEST_CASE("Short children add up under a plain preload, with no more files") {
  const Recording run(Script("for i in $(seq 200); do \"$0\" work 0.001; done"));
  const View report = SamplerView({"report", run.folder.path()});
  CHECK(WithOwnThread(report) == Approx(run.result.cpu_s).epsilon(0.02).margin(0.015));
  CHECK(run.files().size() < 200);
}

TEST_CASE("A child without the library is known from its parent, and none counts twice") {
  // The middle shells are too brief to leave a file.
  const std::string way =
      GENERATE("\"$1\" work 0.3", "env -i \"$0\" work 0.3", "\"$1\" work 0.3; exec sh -c true");
  CAPTURE(way);
  const Recording run(Script("sh -c '\"$0\" work 0.2; true' \"$0\"; " + way + "; true"));
  const View report = SamplerView({"report", run.folder.path()});
  CHECK(report.Find("name", kUnprofiled).Number("self_s") == Approx(0.31).margin(0.03));
  CHECK(report.Find("name", "serve").Number("total_s") == Approx(0.2).margin(0.03));
  CHECK(WithOwnThread(report) == Approx(run.result.cpu_s).epsilon(0.02).margin(0.015));
  CHECK_THAT(report.summary.Text("notes"), HasText("known only from their parents"));

  const TempFolder other;
  Sampler({"merge", run.folder.path(), "-o", other / "all.json"});
  CHECK(SamplerView({"report", other / "all.json", run.folder.path()}).summary.Number("cpu_s") ==
        report.summary.Number("cpu_s"));
  Sampler({"merge", run.folder.path(), "--process", "sh", "-o", other / "all.json"});
  CHECK_FALSE(SamplerView({"report", other.path()}).Has("name", kUnprofiled));
  CHECK(Sampler({"html", run.folder.path(), "-o", other / "page.html"}).exit_code == 0);
}

TEST_CASE("Children's time is left out where it is unwanted, or can't be placed") {
  const auto setting =
      GENERATE(std::pair("SAMPLER_CHILDREN", "0"), std::pair("SAMPLER_DELAY", "1m"));
  const Recording run(Script("\"$0\" work 0.1; true"), {.env = {{setting.first, setting.second}}});
  CHECK_FALSE(SamplerView({"report", run.folder.path()}).Has("name", kUnprofiled));
}

TEST_CASE("The cost of fork is fork's") {
  const Recording run({TestProgram("tree_shapes"), "heap"});
  const double in_fork = SecondsWhere(run.profile(), [](const SampleView& view) {
    return view.running() && view.Under("save_in_background") && view.path.ends_with("ork");
  });
  INFO(Outline(run.profile()));
  CHECK(in_fork > 0.7 * PrintedTruth(run.result.out).at("fork"));
  CHECK(SecondsWhere(run.profile(), [](const SampleView& view) {
          return view.Under("save_in_background") &&
                 view.path.find("sampler::") != std::string::npos;
        }) == 0);
}

TEST_CASE("A window over processes of different ages is as long as it was") {
  const std::string mode = GENERATE("wall", "cpu");
  const Recording run(
      {TestProgram("tree_shapes"), "staggered"},
      {.env = {{"SAMPLER_DELAY", "0.6s"}, {"SAMPLER_DURATION", "0.6s"}, {"SAMPLER_MODE", mode}}});
  CHECK(SamplerView({"report", run.folder.path()}).summary.Number("wall_s") ==
        Approx(0.6).margin(0.1));
}

}  // namespace
}  // namespace sampler::test
