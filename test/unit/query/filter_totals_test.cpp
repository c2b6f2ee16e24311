#include <random>

#include "filtered.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

using base::kNsPerMs;

// Four threads ran 1 ms each, and one sample, of the first, stands for them all.
Profile ShortThreads() {
  Profile profile = MakeProfile({"main;solve 100ms", "job 4ms thread=a", "job 1ms thread=b",
                                 "job 1ms thread=c", "job 1ms thread=d"});
  profile.samples.resize(2);
  profile.thread_totals[1].user_ns = kNsPerMs;
  profile.thread_totals[1].system_ns = 0;
  return profile;
}

TEST_CASE("the threads' totals and the phase's wall time follow the samples") {
  Profile profile = MakeProfile({"main;load 40ms wait=pipe", "main;load 10ms", "main;solve 30ms",
                                 "loop;load 20ms thread=reader"});
  profile.thread_totals[0].minor_faults = 400;
  profile = Filtered(profile, {.exclude = {"load"}});
  REQUIRE(profile.threads.size() == 1);
  CHECK(profile.thread_totals.at(0).cpu_ns() == 30 * kNsPerMs);
  CHECK(profile.thread_totals.at(0).blocked_ns == 0);
  CHECK(profile.thread_totals.at(0).minor_faults == 300);
  CHECK(profile.phases.at(0).wall_ns == 30 * kNsPerMs);
}

TEST_CASE("wall time counts once the moments in which several kept threads ran") {
  const Profile profile =
      MakeProfile({"solve 20ms", "idle 80ms wait=sleep", "solve 20ms thread=helper at=10ms"});
  CHECK(Filtered(profile, {.focus = {"solve"}}).phases.at(0).wall_ns == 30 * kNsPerMs);
}

TEST_CASE("threads that share their samples keep the kernel's totals") {
  CHECK(PathsOf(Filtered(ShortThreads(), {.threads = {"a"}})) == MsByPath{{"job", 1}});
  CHECK(PathsOf(Filtered(ShortThreads(), {.threads = {"b,c"}})) == MsByPath{{"[unsampled]", 2}});
  CHECK(PathsOf(Filtered(ShortThreads(), {.threads = {"?"}})) == MsByPath{{"job", 4}});

  const Profile jobs = Filtered(ShortThreads(), {.focus = {"job"}});
  REQUIRE(jobs.thread_totals.size() == 4);
  for (const ThreadTotals& totals : jobs.thread_totals) CHECK(totals.cpu_ns() == kNsPerMs);
  CHECK(Filtered(ShortThreads(), {.exclude = {"job"}}).threads.size() == 1);
}

TEST_CASE("a lock's holder stays known when only the waiter is selected") {
  const Profile profile =
      Filtered(MakeProfile({"main;hold 10ms",
                            "loop;take 10ms thread=w lock=m holder=main held_in=main;hold"}),
               {.threads = {"w"}});
  const Wait& wait = profile.waits.at(profile.samples.at(0).wait);
  CHECK(profile.threads.at(wait.holder_thread).name == "main");
  CHECK(CallPath(profile, wait.holder_stack) == "main;hold");
  CHECK(profile.thread_totals.size() == 1);
}

TEST_CASE("a section loses the time that a filter takes, and passes only to a window") {
  Profile profile = MakeProfile({"main;load 25ms section=step", "main;solve 75ms section=step",
                                 "main;save 10ms section=end"});
  profile.section_totals = {{.section = 0, .count = 20, .durations = {.total_ns = 100 * kNsPerMs}},
                            {.section = 1, .count = 1, .durations = {.total_ns = 9 * kNsPerMs}}};
  const auto only_section = [&](const Filters& filters) {
    const Profile filtered = Filtered(profile, filters);
    REQUIRE(filtered.section_totals.size() == 1);
    const SectionTotals& totals = filtered.section_totals[0];
    return std::vector{totals.count, totals.durations.total_ns / kNsPerMs};
  };
  CHECK(only_section({.focus = {"solve"}}) == std::vector<std::int64_t>{20, 75});
  CHECK(only_section({.to_ns = 50 * kNsPerMs}) == std::vector<std::int64_t>{10, 50});
  CHECK(only_section({.sections = {"end"}}) == std::vector<std::int64_t>{1, 9});
}

TEST_CASE("calls are recounted if the profile holds them all, and estimated if not") {
  Profile profile = MakeProfile({"main;load;parse 10ms", "main;solve;parse 10ms"});
  profile.probes = {{.name = "parse", .timed = true}};
  for (const int sample : {0, 1, 1, 1}) {
    profile.calls.push_back({.stack = profile.samples[sample].stack,
                             .duration_ns = sample == 0 ? 70 : 10,
                             .kept_as = "sampled"});
  }
  const std::int64_t count = GENERATE(4, 400);
  profile.call_totals = {
      {.count = count, .durations = {.total_ns = 100, .histogram = {{8, 64, count / 2}}}}};
  const FilterOutcome outcome = ValueOf(ApplyFilters({.focus = {"solve"}}, profile));
  CHECK(profile.calls.size() == 3);
  CHECK(profile.call_totals.at(0).count == count * 3 / 4);
  CHECK(outcome.estimated.calls == (count == 400));
  if (count == 4) CHECK(profile.call_totals.at(0).durations.total_ns == 30);
  // Half of the calls were never timed, and a filter doesn't change that.
  if (count == 400) CHECK(profile.call_totals.at(0).durations.histogram.at(0).count == 150);
}

TEST_CASE("complementary filters split any profile exactly") {
  std::mt19937 random(GENERATE(range(0, 25)));
  std::vector<std::string> lines = {"main;a 1ms"};
  for (int row = 0; row < 40; ++row) {
    std::string line = "main";
    for (auto depth = random() % 4; depth > 0; --depth) line += {';', "abc"[random() % 3]};
    lines.push_back(absl::StrCat(line, " ", 1 + random() % 9000, "us thread=t", random() % 4,
                                 " phase=", 1 + row / 15, random() % 3 == 0 ? " wait=poll" : ""));
  }
  const Profile profile = MakeProfile(lines);
  const auto time_left = [&](const Filters& filters) {
    Nanoseconds sum = 0;
    for (const auto& totals : Filtered(profile, filters).thread_totals) sum += totals.wall_ns();
    return sum;
  };
  const Nanoseconds all = time_left({});
  CHECK(time_left({.exclude = {"a"}}) + time_left({.focus = {"a"}}) == all);
  CHECK(time_left({.phases = {"1"}}) + time_left({.phases = {"2-"}}) == all);
  CHECK(time_left({.threads = {"main"}}) + time_left({.threads = {"t*"}}) == all);
  CHECK(time_left({.hide = {"a,b"}}) == all);
  const Nanoseconds cut_ns = profile.phases.back().end_ns / 2;
  CHECK(time_left({.to_ns = cut_ns}) + time_left({.from_ns = cut_ns}) == all);
}

}  // namespace
}  // namespace sampler::test
