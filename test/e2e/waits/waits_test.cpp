#include <algorithm>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"
#include "support/tolerance.h"

namespace sampler::test {
namespace {

double BlockedSeconds(const Profile& profile, const std::string& frames,
                      const std::string& reason) {
  return SecondsWhere(profile, [&](const SampleView& s) {
    return s.blocked() && s.complete() && s.Under(frames) && s.reason == reason;
  });
}

TEST_CASE("Each wait has its true time, reason and call path") {
  const std::string build = GENERATE("waiters_o2", "waiters_o0", "waiters_fp", "waiters_clang_o0");
  CAPTURE(build);
  constexpr double kLooks = 400;
  const Recording run({TestProgram(build), "2"},
                      {.env = {{"SAMPLER_WAIT_HZ", "200"}}, .unprivileged = true});
  const Profile profile = run.profile();
  INFO(Outline(profile));
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  const auto check = [&](const std::string& function, const std::string& rest,
                         const std::string& reason, double points) {
    CAPTURE(function);
    CHECK(BlockedSeconds(profile, "run_waiter;timed;" + function + rest, reason) ==
          Approx(truth.at(function)).epsilon(0.05).margin(truth.at("life") * points / 100));
  };
  check("wait_mutex", ";pthread_mutex_lock", "mutex", 3);
  check("wait_condition", ";pthread_cond_wait", "condition variable", 3);
  check("wait_sleep", ";usleep", "sleep", 3);
  check("wait_pipe", ";read", "pipe", 3);
  // These share their thread with another wait, so the split between them is sampled.
  check("wait_alloca", ";with_alloca;usleep", "sleep", TolerancePoints(3, kLooks));
  check("decoy", ";with_alloca;usleep", "sleep", TolerancePoints(3, kLooks));
  check("short_wait", ";usleep", "sleep", TolerancePoints(3, kLooks));
  check("long_wait", ";usleep", "sleep", TolerancePoints(3, kLooks));
  CHECK(SecondsWhere(profile,
                     [](const SampleView& s) { return s.blocked() && s.Under("litter"); }) == 0);
}

TEST_CASE("A wait in a leaf function has its true caller, or a gap in its place") {
  const std::string build = GENERATE("leaf_waits", "leaf_waits_clang");
  CAPTURE(build);
  const Profile profile = Recording({TestProgram(build)}).profile();
  INFO(Outline(profile));
  const auto seconds_at = [&](const std::string& tip) {
    return SecondsWhere(profile, [&](const SampleView& s) {
      return s.blocked() && !s.path.starts_with('[') && s.path.ends_with(tip);
    });
  };
  for (const std::string tip : {"run;through_libc;syscall", "run;direct;leaf", "run;twice;leaf",
                                "run;with_alloca;leaf", "thread_function;leaf"}) {
    CAPTURE(tip);
    CHECK(seconds_at(tip) > 0.4);
  }
  CHECK(seconds_at("run;by_pointer;leaf") + seconds_at("run;[incomplete];leaf") > 0.4);
  CHECK(seconds_at("decoy;leaf") == 0);
}

TEST_CASE("Time in a system call is the own time of the function that the program called") {
  const Profile profile = Recording({TestProgram("copy_bytes")}).profile();
  INFO(Outline(profile));
  for (const std::string tip : {";copy;read", ";copy;write"}) {
    CHECK(SecondsWhere(profile, [&](const SampleView& s) {
            return s.running() && s.path.ends_with(tip);
          }) > 0.18);
  }
}

TEST_CASE("Short waits keep their share in threads that are too many to look at often") {
  const Recording run({TestProgram("idle_pool"), "5"});
  CHECK(BlockedSeconds(run.profile(), "errand", "sleep") ==
        Approx(PrintedTruth(run.result.out).at("errand")).epsilon(0.25));
}

TEST_CASE("Reasons are words that a person understands, and names follow renames") {
  const Recording run({TestProgram("wait_kinds"), "reasons"}, {.unprivileged = true});
  const Profile profile = run.profile();
  INFO(Outline(profile));
  for (const std::string thread :
       {"read-write lock", "mutex", "barrier", "semaphore", "socket", "poll", "epoll", "join",
        "child process", "futex", "pause", "sleep"}) {
    CAPTURE(thread);
    CHECK(SecondsWhere(profile, [&](const SampleView& s) {
            return s.thread == thread && s.complete() && s.Under("wait_forever") &&
                   s.reason == (thread == "epoll" ? "poll" : thread);
          }) > 0.5);
  }
  CHECK(profile.deadlocks.empty());
  CHECK(SchemaErrors(run.file()).empty());
}

TEST_CASE("Running, ready and blocked are the program's own, with more threads than cores") {
  const std::string mode = GENERATE("wall", "cpu");
  const Recording run({"taskset", "-c", "0,1", TestProgram("wait_kinds"), "compete"},
                      {.env = {{"SAMPLER_MODE", mode}}});
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  const View threads = SamplerView({"threads", run.file()});
  std::map<std::string, double> error;
  double life_s = 0;
  for (const std::string name : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
    const Record& row = threads.Find("name", name);
    life_s += truth.at(name + ".life");
    error["cpu_s"] += row.Number("cpu_s") - truth.at(name + ".running");
    error["blocked_s"] += row.Number("blocked_s") - truth.at(name + ".blocked");
    error["ready_s"] +=
        row.Number("ready_s") -
        (truth.at(name + ".life") - truth.at(name + ".running") - truth.at(name + ".blocked"));
  }
  for (const auto& [column, seconds] : error) {
    CAPTURE(mode, column, life_s);
    CHECK(100 * std::abs(seconds) / life_s < 3);
  }
  if (mode == "cpu") CHECK(run.profile().waits.empty());
}

TEST_CASE("Without /proc, totals stay right and the report says why waits have no stacks") {
  if (Run({"unshare", "--map-root-user", "--mount", "true"}).exit_code != 0) {
    return Skip("No user namespaces here");
  }
  const TempFolder folder;
  const std::string script = "mount -t tmpfs none /proc && LD_PRELOAD=$0 $1 1";
  const Result result = Run({"unshare", "--map-root-user", "--mount", "sh", "-c", script,
                             LibraryPath(), TestProgram("lock_holders")},
                            {.folder = folder.path()});
  const std::string file = folder.Find("sampler.lock_holders.*.json").at(0);
  const Profile profile = LoadProfile(file);
  CHECK(CpuSeconds(profile) == Approx(result.cpu_s).epsilon(0.05).margin(0.05));
  CHECK(CpuSecondsUnder(profile, "main;outside_busy") > 0.1);
  CHECK(SecondsWhere(profile, [](const SampleView&) { return true; }) == Approx(3).epsilon(0.1));
  CHECK_THAT(Sampler({"report", file}).out, HasText("/proc is missing"));
}

TEST_CASE("The holder of a mutex is named, and never by a stale stack") {
  const std::string holds = GENERATE("long", "short");
  const Recording run({TestProgram("lock_holders"), holds}, {.unprivileged = true});
  INFO(Sampler({"locks", run.file()}).out);
  const View locks = SamplerView({"locks", run.file()});
  CHECK_THAT(locks.Find("lock", "table_lock").Text("waiter"), HasText("want_lock"));
  CHECK(SecondsHeldIn(locks, "outside_") == 0);
  if (holds == "short") return;
  CHECK(SecondsHeldIn(locks, "main;hold_") > 0.9 * locks.Sum("wait_s"));
  CHECK(SecondsHeldIn(locks, "main;hold_busy") > 0.25 * locks.Sum("wait_s"));
  CHECK(SecondsHeldIn(locks, "main;hold_asleep") > 0.15 * locks.Sum("wait_s"));
}

TEST_CASE("A cycle of mutexes is a deadlock") {
  const Recording run({TestProgram("lock_holders"), "deadlock"}, {.unprivileged = true});
  const Profile profile = run.profile();
  REQUIRE(profile.deadlocks.size() == 1);
  std::map<std::string, std::string> path_by_lock;
  for (const DeadlockMember& member : profile.deadlocks[0].members) {
    path_by_lock[profile.locks[member.lock].name] = PathOf(profile, member.stack);
  }
  CHECK(path_by_lock.size() == 2);
  CHECK_THAT(path_by_lock["cache+0x8"], HasText("table_first;lock_both"));
  CHECK_THAT(path_by_lock["table_lock"], HasText("cache_first;lock_both"));
  CHECK_THAT(Sampler({"locks", run.file()}).out, HasText("eadlock"));
}

TEST_CASE("No wait is cut short") {
  const Arguments kind = GENERATE(Arguments{"plain", "10000"}, Arguments{"stop", "1000"},
                                  Arguments{"child", "1000"}, Arguments{"mask", "500"});
  const std::string hz = GENERATE("", "5000");
  CAPTURE(kind, hz);
  const Recording run({TestProgram("undisturbed"), kind[0], kind[1]},
                      {.env = {{"SAMPLER_HZ", hz}}});
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  CHECK(truth.at("interrupted") == 0);
  CHECK(truth.at("early") == 0);
}

}  // namespace
}  // namespace sampler::test
