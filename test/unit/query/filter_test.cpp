#include "filtered.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

using base::kNsPerMs;

Profile MixedRun() {
  return MakeProfile({
      "main;load;read@libc.so.6 40ms phase=1:start wait=pipe",
      "main;load 10ms phase=1:start",
      "main;solve;sort;compare 20ms phase=2:work section=outer,inner core=1",
      "main;solve 30ms phase=2:work section=outer",
      "loop;solve;memcpy@libc.so.6 8ms phase=2:work thread=worker-1 core=1",
      "main;save 4ms phase=3 state=ready",
  });
}

std::string RefusalOf(const Filters& filters) {
  Profile profile = MixedRun();
  return ErrorOf(ApplyFilters(filters, profile));
}

TEST_CASE("a JIT's function is found by its own name, in every tier") {
  const Profile profile = MakeProfile({
      "main;JS:~fib /app/a.js:1:13@[generated code] 4ms",
      "main;JS:*fib /app/a.js:1:13@[generated code] 8ms",
      "main;JS:*fibre /app/a.js:2:15@[generated code] 20ms",
      "main;long Sums.fib(int)@[generated code] 40ms",
  });
  CHECK(PathsOf(Filtered(profile, {.hide = {"fib"}})).at("main") == 52);
}

TEST_CASE("each filter keeps what it names") {
  const MsByPath::value_type read("main;load;read", 40);
  const MsByPath::value_type load("main;load", 10);
  const MsByPath::value_type compare("main;solve;sort;compare", 20);
  const MsByPath::value_type solve("main;solve", 30);
  const MsByPath::value_type copy("loop;solve;memcpy", 8);
  const MsByPath::value_type save("main;save", 4);
  struct Case {
    const char* name;
    Filters filters;
    MsByPath expected;
  };
  const std::vector<Case> cases = {
      {"exclude", {.exclude = {"load, save"}}, {compare, solve, copy}},
      {"focus", {.focus = {"sort", "mem*"}}, {compare, copy}},
      {"focus and exclude", {.exclude = {"sort"}, .focus = {"solve"}}, {solve, copy}},
      {"thread by glob", {.threads = {"Worker-*"}}, {copy}},
      {"thread by tid", {.threads = {"101"}}, {copy}},
      {"core", {.cores = {"1-3"}}, {compare, copy}},
      {"idle core", {.cores = {"7"}}, {}},
      {"phase by name", {.phases = {"start"}}, {read, load}},
      {"phase range", {.phases = {"2-3"}}, {compare, solve, copy, save}},
      {"section", {.sections = {"inner"}}, {compare}},
      {"state", {.states = {"Ready,blocked"}}, {read, save}},
      {"reason", {.states = {"pipe"}}, {read}},
      {"module", {.modules = {"libc"}}, {read, copy}},
      {"window",
       {.from_ns = 30 * kNsPerMs, .to_ns = 55 * kNsPerMs},
       {{read.first, 10}, load, {compare.first, 5}, {copy.first, 5}}},
      {"hide a middle", {.hide = {"sort"}, .sections = {"inner"}}, {{"main;solve;compare", 20}}},
      {"hide leaves", {.hide = {"sort,compare"}, .sections = {"outer"}}, {{"main;solve", 50}}},
      {"hide everything", {.hide = {"*"}}, {{"main", 104}, {"loop", 8}}},
  };
  for (const auto& [name, filters, expected] : cases) {
    CAPTURE(name);
    CHECK(PathsOf(Filtered(MixedRun(), filters)) == expected);
  }
}

TEST_CASE("the outcome tells what each filter removed, and what matched nothing") {
  Profile profile = MixedRun();
  const FilterOutcome outcome = ValueOf(ApplyFilters({.exclude = {"load,sovle"}}, profile));
  CHECK(outcome.before == 68 * kNsPerMs);
  CHECK(outcome.steps.at(0).filter == "--exclude load");
  CHECK(outcome.steps.at(0).left == 58 * kNsPerMs);

  CHECK(outcome.warnings == std::vector<std::string>{"--exclude: no sampled function matches "
                                                     "\"sovle\"; did you mean solve?"});
}

TEST_CASE("a selection that names nothing is an error with a way out") {
  CHECK_THAT(RefusalOf({.focus = {"slove"}}), HasText("did you mean solve?"));
  CHECK_THAT(RefusalOf({.focus = {" , "}}), HasText("--focus needs a value"));
  CHECK_THAT(RefusalOf({.threads = {"worker"}}), HasText("did you mean worker-1?"));
  CHECK_THAT(RefusalOf({.cores = {"first"}}), HasText("not a number"));
  CHECK_THAT(RefusalOf({.phases = {"9"}}), HasText("phases 1-3"));
  CHECK_THAT(RefusalOf({.sections = {"zzz"}}), HasText("the profile has inner, outer"));
  CHECK_THAT(RefusalOf({.states = {"runing"}}), HasText("did you mean running?"));
  CHECK_THAT(RefusalOf({.from_ns = 900 * kNsPerMs}), HasText("covers only 0s to 0.104s"));
}

TEST_CASE("filters see inlined functions, which are then folded unless focused on") {
  const Profile profile = WithInlined(
      MakeProfile({"main;load;parse 10ms", "main;solve;square 20ms"}), {"load", "solve", "square"});
  CHECK(PathsOf(Filtered(profile, {.fold_inlined = true})) ==
        MsByPath{{"main;parse", 10}, {"main", 20}});
  CHECK(PathsOf(Filtered(profile, {.exclude = {"load"}, .fold_inlined = true})) ==
        MsByPath{{"main", 20}});
  CHECK(PathsOf(Filtered(profile, {.focus = {"solve"}, .fold_inlined = true})) ==
        MsByPath{{"main;solve", 20}});

  const Profile hidden = Filtered(profile, {.focus = {"square"}, .hide = {"main"}});
  REQUIRE(PathsOf(hidden) == MsByPath{{"solve;square", 20}});
  CHECK_FALSE(hidden.locations[hidden.stacks[0].location].inlined);
}

}  // namespace
}  // namespace sampler::test
