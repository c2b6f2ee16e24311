// What a service needs that runs for weeks. The smallest memory cap makes seconds do for them.
#include <filesystem>
#include <thread>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

namespace fs = std::filesystem;

Result Soak(const TempFolder& folder, Arguments steps,
            std::map<std::string, std::string> env = {}) {
  steps.insert(steps.begin(), TestProgram("soak"));
  env.try_emplace("SAMPLER_OUTPUT", "soak.json");
  env.try_emplace("SAMPLER_MEMORY", "8M");
  env.try_emplace("SAMPLER_CHILDREN", "0");
  const Result result = Run(steps, Preloaded({.folder = folder.path(), .env = env}));
  REQUIRE(result.exit_code == 0);
  return result;
}

std::string In(const TempFolder& folder, const std::string& name) {
  return fs::path(folder.path()) / name;
}

void CheckWindowIsSharp(const Profile& profile, const Result& result) {
  for (const std::string function : {"parse", "reply"}) {
    CAPTURE(function);
    const double whole_paths = SecondsWhere(profile, [&](const SampleView& sample) {
      return sample.running() && sample.Under("main;" + function) && !sample.Under("[incomplete]");
    });
    CHECK(whole_paths == Approx(PrintedTruth(result.out).at(function)).margin(0.05));
  }
}

TEST_CASE("Old paths make room for new ones, and keep their outer and innermost frames") {
  const TempFolder folder;
  const Result result = Soak(folder, {"wander=4", "snapshot", "window=1", "snapshot"});
  const Profile whole = LoadProfile(In(folder, "soak.json"));
  const double wandered = PrintedTruth(result.out).at("wander");
  CHECK(HasNote(whole, "memory-cap-stacks"));
  CHECK(CpuSecondsUnder(whole, "main;wander") == Approx(wandered).epsilon(0.05));
  const View report = SamplerView({"report", In(folder, "soak.json")});
  CHECK(report.Find("name", "descend").Number("self_pct") > 85);
  CheckWindowIsSharp(whole, result);

  const Profile window = LoadProfile(In(folder, "soak.phase2.json"));
  CheckWindowIsSharp(window, result);
  CHECK(!HasNote(window, "memory-cap-stacks"));
}

TEST_CASE("After a reset, nothing of the memory cap remains") {
  const TempFolder folder;
  const Result result = Soak(folder, {"wander=1", "reset", "window=0.6"});
  const Profile profile = LoadProfile(In(folder, "soak.json"));
  CheckWindowIsSharp(profile, result);
  CHECK(!HasNote(profile, "memory-cap-stacks"));
}

TEST_CASE("A snapshot that can't be written is kept for the next") {
  const TempFolder folder;
  fs::create_directory(In(folder, "out"));
  const Result result =
      Soak(folder, {"window=0.4", "!rm -r out", "snapshot", "!mkdir out", "window=0.4", "snapshot"},
           {{"SAMPLER_OUTPUT", "out/soak.json"}});
  CHECK_THAT(result.err, HasText("cannot write"));
  CheckWindowIsSharp(LoadProfile(In(folder, "out/soak.phase1.json")), result);
}

TEST_CASE("Only the last snapshots are kept, and no file of another run is removed") {
  const TempFolder folder;
  Soak(folder,
       {"snapshot", "!echo mine >soak.phase1.json", "snapshot", "snapshot", "snapshot", "snapshot"},
       {{"SAMPLER_KEEP_SNAPSHOTS", "2"}});
  for (const int number : {1, 2, 3, 4, 5}) {
    CAPTURE(number);
    CHECK(fs::exists(In(folder, "soak.phase" + std::to_string(number) + ".json")) ==
          (number == 1 || number > 3));
  }
}

TEST_CASE("A paused process writes nothing more until it is resumed") {
  const TempFolder folder;
  const std::string file = In(folder, "idle.json");
  const Child child({"sleep", "60"},
                    Preloaded({.env = {{"SAMPLER_START", "paused"}, {"SAMPLER_OUTPUT", file}}}));
  REQUIRE(Eventually([&] { return fs::exists(file); }));
  const auto written = fs::last_write_time(file);
  std::this_thread::sleep_for(std::chrono::seconds(2));
  CHECK(fs::last_write_time(file) == written);
  REQUIRE(Sampler({"ctl", std::to_string(child.pid()), "resume"}).exit_code == 0);
  CHECK(Eventually([&] { return fs::last_write_time(file) != written; }));
}

}  // namespace
}  // namespace sampler::test
