#include <algorithm>

#include "analysis/measure/thread_time.h"
#include "analysis/render/names.h"
#include "analysis/views/run/profile_notes.h"
#include "analysis/views/run/run_summary.h"
#include "rendered.h"

namespace sampler::test {
namespace {

TEST_CASE("The report counts recursion once, on either clock") {
  const Profile profile = MakeProfile({
      "main;walk;walk;walk 600ms",
      "main;walk;leaf 400ms",
      "main;load 1s wait=pipe",
  });
  const View cpu = AsJson(ReportSheet(profile, kCpuTime));
  CHECK(cpu.rows[0].Text("name") == "walk");
  CHECK(cpu.rows[0].Number("self_pct") == Approx(60));
  CHECK(cpu.rows[0].Number("total_s") == Approx(1));
  CHECK_FALSE(cpu.Has("name", "load"));
  CHECK(cpu.summary.Number("samples") == 250);

  const View wall = AsJson(ReportSheet(profile, kWallTime));
  CHECK(wall.Find("name", "load").Number("self_pct") == Approx(50));
  CHECK(wall.summary.Number("cpu_s") == Approx(1));
  CHECK(wall.summary.Number("wall_s") == Approx(2));
}

TEST_CASE("The summary tells the data's quality") {
  Profile profile = MakeProfile({
      "main;named 400ms",
      "main;libz.so+0x10@libz.so 200ms",
      "[incomplete];deep 200ms",
      "[unsampled] 200ms",
  });
  profile.phases[0].lost_samples = 3;
  const Record summary = AsJson(ReportSheet(profile, kCpuTime)).summary;
  CHECK(summary.Number("cpu_s") == Approx(1));
  CHECK(summary.Number("samples") == 200);
  CHECK(summary.Number("complete_stacks_pct") == Approx(75));
  CHECK(summary.Number("unnamed_pct") == Approx(20));
  CHECK(summary.Number("unsampled_pct") == Approx(20));
  CHECK(summary.Number("lost_samples") == 3);
}

TEST_CASE("Wall time counts processes side by side once, and skips the gaps between them") {
  Profile profile;
  profile.processes = {{.start_unix_us = 0}, {.start_unix_us = 1}, {.start_unix_us = 9}};
  for (Index process = 0; process < 3; ++process) {
    profile.phases.push_back({.process = process, .end_ns = 3000, .wall_ns = 3000});
  }
  CHECK(WallTime(profile) == 7000);
}

TEST_CASE("A large run fits one screen, with idle threads behind the busy ones") {
  std::vector<std::string> lines = {"main;update 2s lock=table"};
  for (int index = 0; index < 60; ++index) {
    const std::string number = std::to_string(index);
    const std::string name = std::string(150, 'x') + number;
    lines.push_back("main;caller" + number + ";" + name + " 100ms thread=busy-" + number);
    lines.push_back("main;caller" + number + " 4ms thread=t" + number + "x");
    lines.push_back("main;" + name + " 1s wait=sleep thread=busy-" + number);
    lines.push_back("park 9s wait=condition_variable thread=spare-" + number);
  }
  const Profile profile = MakeProfile(lines);
  const std::string text =
      RenderText(ReportSheet(profile, kCpuTime), {.terminal = true, .width = 80});
  INFO(text);
  CHECK(std::ranges::count(text, '\n') <= 40);
  for (std::size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
    CHECK(DisplayWidth(text.substr(start, text.find('\n', start) - start)) <= 80);
  }
  CHECK_THAT(text, HasText("mutex   main;update"));
  CHECK_THAT(text, !HasText("park"));
  CHECK_THAT(text, HasText("  busy-*\n"));
  CHECK_THAT(text, HasText("idle: spare-*"));
  CHECK_THAT(AsText(ReportSheet(profile, kWallTime)), HasText("Idle threads are 88.8%"));
}

TEST_CASE("A thread that sleeps with a wanted mutex is not idle") {
  const std::string text = AsText(ReportSheet(MakeProfile({
                                                  "main;book 1s lock=ledger holder=auditor",
                                                  "audit 9s wait=sleep thread=auditor",
                                                  "park 9s wait=sleep thread=spare",
                                              }),
                                              kCpuTime));
  CHECK_THAT(text, HasText("%  auditor\n") && HasText("idle: spare\n"));
}

TEST_CASE("Unnamed code gets the advice that fits its kind") {
  Profile profile = MakeProfile({"main;[generated code] 40ms", "main;app+0x10 8ms"});
  for (Function& function : profile.functions) function.named = function.name == "main";
  CHECK_THAT(AsText(ReportSheet(profile, kCpuTime)), HasText("perf map"));
  profile.samples[0].duration_ns = 1;
  CHECK_THAT(AsText(ReportSheet(profile, kCpuTime)), HasText("debug symbols"));
}

TEST_CASE("The heading shows where each argument ends") {
  Profile profile = MakeProfile({"main 4ms"});
  profile.processes[0].command = {"app", "--save", "", "two\n  lines"};
  CHECK_THAT(AsText(ReportSheet(profile, kCpuTime)), HasText("app --save '' 'two lines' (pid"));
}

TEST_CASE("The callers are those that tell something") {
  const std::string start = "_start;__libc_start_main@libc.so.6;call_main@libc.so.6;main;run;";
  const Profile profile = MakeProfile({
      start + "load;parse;scan 400ms",
      start + "save;parse;scan 200ms",
      start + "log;printf@libc.so.6;vfprintf@libc.so.6;write@libc.so.6 100ms",
  });
  const std::string text = RenderText(ReportSheet(profile, kCpuTime), {.top = 20});
  for (const char* caller : {" run\n", " load\n", " parse\n", " log\n", " printf\n"}) {
    CHECK_THAT(text, HasText(caller));
  }
  for (const char* plumbing : {"_start", "main\n", "vfprintf"})
    CHECK_THAT(text, !HasText(plumbing));
}

TEST_CASE("Calls are shown where a probe counted them, and are unknown elsewhere") {
  Profile profile = MakeProfile({"main;parse 8ms", "main;refused 4ms", "main;a 4ms thread=b"});
  CHECK_THAT(AsText(ReportSheet(profile, kCpuTime)), !HasText("calls"));
  profile.probes = {{"parse", "app"}, {"tiny", "app"}, {"refused", "app", false, "too short"}};
  profile.call_totals = {{0, 0, 0, 1000}, {0, 1, 0, 234}, {1, 0, 0, 7}};
  const View report = AsJson(ReportSheet(profile, kCpuTime));
  CHECK(report.Find("name", "parse").Number("calls") == 1234);
  CHECK(report.Find("name", "tiny").Number("calls") == 7);
  CHECK_FALSE(report.Find("name", "refused").Has("calls"));
  CHECK_THAT(AsText(ReportSheet(profile, kCpuTime)), HasText("1,234  app     parse"));
}

TEST_CASE("A run too short to sample says so") {
  const Profile profile = MakeProfile({"[unsampled] 300us"});
  CHECK_THAT(AsText(ReportSheet(profile, kCpuTime)), HasText("too little CPU time"));
  CHECK(AsJson(ReportSheet(MakeProfile({}), kWallTime)).rows.empty());
}

TEST_CASE("A note that many processes share is told once") {
  Profile profile;
  profile.processes.resize(3, {.program = "cc", .notes = {{"cap", "At the cap."}}});
  profile.processes[2].pid = 7;
  profile.processes[2].ended_by = format::kEndedByCheckpoint;
  const std::vector<std::string> notes = ProfileNotes(profile, "report", *AllMeasures().front());
  REQUIRE(notes.size() == 2);
  CHECK(notes[0] == "3 processes: At the cap.");
  CHECK_THAT(notes[1], HasText("cc (pid 7): Incomplete"));
}

}  // namespace
}  // namespace sampler::test
