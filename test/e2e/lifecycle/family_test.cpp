// Each process of a tree gets a profile of its own.
#include <absl/strings/str_split.h>

#include <set>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

Arguments Family(const std::string& way) { return {TestProgram("family"), way}; }

// The one profile among the files that has time in the function.
Profile ProfileWith(const Arguments& files, const std::string& function) {
  std::vector<Profile> found;
  for (const std::string& file : files) {
    Profile profile = LoadProfile(file);
    if (CpuSecondsUnder(profile, function) > 0) found.push_back(std::move(profile));
  }
  REQUIRE(found.size() == 1);
  return found[0];
}

std::set<std::string> VariablesSeenBy(const Arguments& command) {
  std::set<std::string> names;
  const Recording run(command);
  for (const absl::string_view entry : absl::StrSplit(run.result.out, '\0', absl::SkipEmpty())) {
    names.emplace(entry.substr(0, entry.find('=')));
  }
  return names;
}

TEST_CASE("A child has a profile of its own that names its parent, whatever the output's name") {
  const std::string way = GENERATE("fork", "fork-exec", "vfork", "posix_spawn", "system");
  const std::string output = GENERATE("", "same.json", "%e.json");
  CAPTURE(way, output);
  const Recording run(Family(way), {.env = {{"SAMPLER_OUTPUT", output}}});
  const Profile parent = ProfileWith(run.folder.Find("*.json"), "parent_work");
  const Profile child = ProfileWith(run.folder.Find("*.json"), "child_work");
  CHECK(parent.processes[0].pid == run.result.pid);
  CHECK(child.processes[0].parent_pid == run.result.pid);
  CHECK(child.processes[0].run == parent.processes[0].run);
  CHECK(SamplerView({"stat", run.folder.path()}).summary.Number("cpu_s") ==
        Approx(run.result.cpu_s).margin(0.03));
}

TEST_CASE("SAMPLER_CHILDREN=0 leaves the first process's profile alone") {
  const std::string way = GENERATE("fork", "fork-exec", "vfork", "posix_spawn", "system");
  CAPTURE(way);
  const Recording run(Family(way), {.env = {{"SAMPLER_CHILDREN", "0"}}});
  CHECK(run.result.exit_code == 0);
  CHECK(run.files() == Arguments{run.file()});
}

TEST_CASE("A later program with the same pid and name gets .exec1, and no time twice") {
  const Recording run(Family("exec"));
  const std::string stem = run.folder / ("sampler.family." + std::to_string(run.result.pid));
  const Profile first = ProfileWith({stem + ".json"}, "parent_work");
  const Profile second = ProfileWith({stem + ".exec1.json"}, "child_work");
  CHECK(CpuSeconds(first) + CpuSeconds(second) == Approx(run.result.cpu_s).margin(0.03));
}

TEST_CASE("A child with no samples leaves no file") {
  // A tick may fall into a few of the 20.
  CHECK(Recording(Family("brief")).files().size() < 10);
}

TEST_CASE("The environment gains SAMPLER_RUN alone, and only beside our LD_PRELOAD") {
  std::set<std::string> expected = VariablesSeenBy({"env", "-u", "LD_PRELOAD", "env", "-0"});
  CHECK(!expected.contains("SAMPLER_RUN"));
  expected.insert({"LD_PRELOAD", "SAMPLER_RUN"});
  CHECK(VariablesSeenBy({"env", "-0"}) == expected);
  CHECK(VariablesSeenBy({"env", "-i", "/usr/bin/env", "-0"}).empty());
}

}  // namespace
}  // namespace sampler::test
