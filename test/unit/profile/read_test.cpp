#include "analysis/profile/read.h"

#include <filesystem>

#include "analysis/profile/size_limits.h"
#include "analysis/profile/write.h"
#include "support/catch.h"
#include "support/product.h"
#include "support/synthetic.h"
#include "support/value_of.h"

namespace sampler::test {
namespace {

// Has a row in every table, and a value in every optional field.
Profile FullProfile() {
  Profile profile = MakeProfile({
      "main;solve#solve.c:12 30ms section=outer,inner",
      "main;load 8ms phase=2:io thread=reader lock=cache holder=main held_in=main;solve",
      "[unsampled] 1ms state=ready",
  });
  Process& process = profile.processes[0];
  process.label = "v1 \"β\"\n";
  process.rank = 0;
  process.signal = 15;
  process.time_resolution_ns = 1000;
  process.counters = {{"cycles", false, "no hardware counters"}};
  process.notes = {{"cap", "The memory cap was reached."}};
  profile.phases[1].snapshot = 1;
  profile.phases[1].last_number = 5;
  profile.threads[1].count = 0;
  profile.thread_totals[0].counters = {{"page-faults", 7}};
  profile.functions[0].symbol = "_Z4main";
  profile.locations[0].offset = 0xffffffffff600000;
  profile.locations[1].inlined = true;
  profile.deadlocks = {{5, {{0, 1, 0}, {1, 2, 0}}}};
  const Durations durations{30, 10, 20, {{8, 16, 1}, {16, 32, 1}}};
  profile.section_totals = {{0, 0, 0, 2, 1, 1, durations}};
  profile.probes = {{"solve", "app", true, "too short"}};
  profile.call_totals = {{0, 0, 0, 2, durations}};
  profile.calls = {{0, 0, 0, 1, 3, 40, 0, "first"}};
  return profile;
}

std::string Edited(const std::string& from, const std::string& to) {
  std::string json = ProfileToJson(FullProfile());
  const std::size_t at = json.find(from);
  REQUIRE(at != std::string::npos);
  return json.replace(at, from.size(), to);
}

TEST_CASE("A written profile reads back unchanged") {
  const std::string json = ProfileToJson(FullProfile());
  const Profile profile = ValueOf(ParseProfile(json));
  CHECK(ProfileToJson(profile) == json);
  CHECK(profile.processes[0].rank == 0);
  CHECK(profile.processes[0].label == "v1 \"β\"\n");
  CHECK(profile.threads[1].count == 0);
  CHECK(profile.locations[0].offset == 0xffffffffff600000);
  CHECK(profile.locations[1].inlined);
  CHECK(profile.calls[0].duration_ns == 0);
  CHECK(profile.call_totals[0].durations.histogram[1].high_ns == 32);
}

TEST_CASE("The schema knows every field that the writer writes, and refuses a wrong one") {
  const TempFolder folder;
  CHECK(SchemaErrors(SaveProfile(FullProfile(), folder)).empty());
  const std::string wrong = folder.Write("wrong.json", Edited(R"("state":[0)", R"("state":[3)"));
  CHECK_THAT(SchemaErrors(wrong), HasText("samples/state/0"));
}

TEST_CASE("Other spellings of the same JSON read the same") {
  const auto [from, to] = GENERATE(table<std::string, std::string>({
      {R"({"format")", "\xEF\xBB\xBF \r\n{\t\"format\""},
      {R"("duration_ns":[30000000,)", R"("duration_ns":[3e+7,)"},
      {R"("version":1)", R"("version":1.0)"},
      {R"("inlined":[0,1)", R"("inlined":[false,true)"},
      {R"("samples":{)", R"("later":{"samples":[{"a":[1]}]},"samples":{"later":[[2],{}],)"},
      {R"("tid":100)", R"("count":null,"later":{"tid":[1]},"tid":100)"},
  }));
  CAPTURE(to);
  CHECK(ProfileToJson(ValueOf(ParseProfile(Edited(from, to)))) == ProfileToJson(FullProfile()));
}

TEST_CASE("A damaged profile gets a message that names the cause") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {R"("version":1)", R"("threads":7,"version":2)", "format version 2"},
      {R"("version":1)", R"("version":"one")", "version should be"},
      {"sampler-profile", "speedscope", "not a Sampler profile"},
      {R"("tid":100)", R"("tid":"x")", "threads[0].tid should be a whole number"},
      {R"("tid":100)", R"("tid":1.5)", "not 1.5"},
      {R"("tid":100)", R"("tid":1e19)", "in range"},
      {R"("tid":100)", R"("tid" 100)", "not valid JSON: parse error at line 1"},
      {R"("tid":100,)", "", "threads[0].tid is missing"},
      {R"("modules")", R"("other")", "modules is missing"},
      {R"("modules")", R"("threads")", "threads appears twice"},
      {R"("samples":{)", R"("samples":[],"other":{)", "samples should be an object of columns"},
      {R"("core":[0,)", R"("core":[)", "samples.core has 2 values, but samples.thread has 3"},
      {R"("state":[0,)", R"("state":[3,)", "samples.state[0] should be 0, 1 or 2"},
      {R"("thread":[0,)", R"("thread":[2,)", "samples[0].thread is 2, but threads has 2 entries"},
      {R"("thread":[0,)", R"("thread":[-1,)", "samples[0].thread is -1"},
      {R"("parent":[-1,)", R"("parent":[0,)", "a parent must come before its child"},
      {R"("section_sets":[[0,)", R"("section_sets":[[9,)", "section_sets[0][0] is 9"},
      {R"("holder_stack":)", R"("holder_stack":10)", "waits[0].holder_stack is 10"},
      {"[30000000,", "[-30000000,", "samples[0].duration_ns is negative"},
      {"[30000000,8000000", "[4e18,4e18", "sum too large"},
      {"[30000000,", "[30000001,", "running samples of phase 1 add up to 30000001 ns"},
      {"[8,16,1]", "[17,16,1]", "histogram[0] ends before it starts"},
  }));
  CHECK_THAT(ErrorOf(ParseProfile(Edited(from, to))), HasText(message));
}

TEST_CASE("Two rows of totals for one thread and phase are refused") {
  Profile profile = MakeProfile({"main 1s", "work 1s thread=worker"});
  profile.thread_totals[1].thread = profile.thread_totals[0].thread;
  CHECK_THAT(ErrorOf(ParseProfile(ProfileToJson(profile))), HasText("thread_totals[1] repeats"));
}

TEST_CASE("A profile cut off anywhere says so") {
  const std::string json = ProfileToJson(FullProfile());
  for (std::size_t length = 1; length < json.size() - 1; length += 13) {
    CAPTURE(length);
    REQUIRE_THAT(ErrorOf(ParseProfile(json.substr(0, length))), HasText("cut off"));
  }
}

TEST_CASE("Files that are no profile are told apart") {
  const TempFolder folder;
  CHECK_THAT(ErrorOf(ReadProfile(folder / "none")), HasText("none: No such file"));
  CHECK_THAT(ErrorOf(ReadProfile(folder.path())), HasText("Is a directory"));
  CHECK_THAT(ErrorOf(ReadProfile(folder.Write("a", ""))), HasText("a: the file is empty"));
  CHECK_THAT(ErrorOf(ParseProfile(" \r\n")), HasText("empty"));
  for (const char* foreign : {"[1]", "7", "{}", "\177ELF", "name,self_s\n", "t"}) {
    CHECK_THAT(ErrorOf(ParseProfile(foreign)), HasText("not a Sampler profile"));
  }
}

TEST_CASE("Input past a limit is refused") {
  CHECK_THAT(ErrorOf(ParseProfile("{\"a\":" + std::string(1'000'000, '['))), HasText("nests"));

  const TempFolder folder;
  const std::string sparse = folder.Write("huge.json", "{");
  std::filesystem::resize_file(sparse, kMaxProfileBytes + 1);
  CHECK_THAT(ErrorOf(ReadProfile(sparse)), HasText("larger than the limit"));

  Profile deep = MakeProfile({"main 1ms"});
  for (Index parent = 0; parent < kMaxStackFrames; ++parent) deep.stacks.push_back({parent, 0});
  CHECK_THAT(ErrorOf(ParseProfile(ProfileToJson(deep))), HasText("deeper than the limit"));
}

TEST_CASE("Writing replaces a file whole, and keeps it private if it was") {
  namespace fs = std::filesystem;
  const TempFolder folder;
  const std::string path = folder.Write("out.json", "old");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, owner_only);
  MustSucceed(WriteProfile(FullProfile(), path));
  CHECK(ValueOf(ReadProfile(path)).samples.size() == 3);
  CHECK(fs::status(path).permissions() == owner_only);
  CHECK(folder.Find(".*.tmp").empty());
  CHECK_THAT(WriteProfile(FullProfile(), folder / "no/out.json").ToString(), HasText("No such"));
}

}  // namespace
}  // namespace sampler::test
