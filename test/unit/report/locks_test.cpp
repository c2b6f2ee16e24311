#include "analysis/measure/thread_time.h"
#include "analysis/views/run/own_paths.h"
#include "rendered.h"

namespace sampler::test {
namespace {

TEST_CASE("Paths lose the system's frames at both ends, and only there") {
  const auto [stack, path] = GENERATE(table<std::string, std::string>({
      {"_start;__libc_start_main@libc.so.6;x@libc.so.6;main;a;read@libc.so.6", "main;a"},
      {"clone@libc.so.6;std::thread::run();Work();std::mutex::lock()", "Work()"},
      {"main;qsort@libc.so.6;compare;lock@libc.so.6", "main;qsort;compare"},
      {"main;Use(std::string)", "main;Use(std::string)"},
      {"clone@libc.so.6;helper@libc.so.6", "clone;helper"},
      {"[incomplete];read@libc.so.6", "[incomplete];read"},
      {"[incomplete];load;read@libc.so.6", "[incomplete];load"},
  }));
  const Profile profile = MakeProfile({stack + " 1ms"});
  const OwnPaths paths(profile);
  CHECK(paths.Text(paths.Of(profile.samples[0].stack)) == path);
}

TEST_CASE("locks joins the waits of one place, and never guesses a holder's function") {
  const Profile profile = MakeProfile({
      "main;get#a.c:1 300ms lock=cache holder=writer held_in=run;refill",
      "main;get#a.c:2 200ms lock=cache holder=writer held_in=run;refill;nanosleep@libc.so.6",
      "main;get 100ms lock=cache holder=writer",
      "main;nap 900ms wait=sleep",
  });
  CHECK(RenderCsv(LocksSheet(profile)) ==
        "lock,waiter,holder,wait_s,waiter_thread,holder_thread,holder_tid,kind\n"
        "cache,\"main;get\",\"run;refill\",0.5,main,writer,101,mutex\n"
        "cache,\"main;get\",[unknown],0.1,main,writer,101,mutex\n");
  CHECK_THAT(AsText(LocksSheet(profile)), !HasText("deadlock"));
}

TEST_CASE("A holder that comes by many call paths keeps the blame") {
  const std::string leaf = GENERATE("", ";shared_helper");
  std::vector<std::string> lines = {"main;get 300ms lock=m holder=w held_in=run;flush" + leaf};
  for (const char caller : std::string("abcdefg")) {
    lines.push_back(std::string("main;get 100ms lock=m holder=w held_in=run;") + caller +
                    ";rebuild" + leaf);
  }
  const Profile profile = MakeProfile(lines);
  const View locks = AsJson(LocksSheet(profile));
  REQUIRE(locks.rows.size() == 2);
  CHECK(locks.rows[0].Text("holder") == "rebuild" + leaf);
  CHECK(locks.rows[0].Number("wait_s") == Approx(0.7));
  CHECK(locks.rows[1].Text("holder") == "run;flush" + leaf);
  CHECK_THAT(AsText(ReportSheet(profile, kCpuTime)), HasText("rebuild"));
}

TEST_CASE("A semaphore is a lock only where a known library waits on it for one") {
  const View locks = AsJson(LocksSheet(MakeProfile({
      "run;take_job 900ms wait=semaphore",
      "main;LWLockAcquire;PGSemaphoreLock 100ms wait=semaphore thread=backend",
  })));
  CHECK(locks.rows.at(0).Text("kind") == "PostgreSQL LWLock");
  CHECK(locks.summary.Number("wait_s") == Approx(0.1));
  CHECK(locks.summary.Number("other_wait_s") == Approx(0.9));
}

TEST_CASE("A deadlock is told with its stacks") {
  Profile profile = MakeProfile({"main;ab 1s lock=b", "run;ba 1s lock=a thread=other"});
  profile.deadlocks = {{0, {{0, profile.samples[0].stack, 0}, {1, profile.samples[1].stack, 1}}}};
  CHECK(AsJson(LocksSheet(profile)).summary.Number("deadlocks") == 1);
  CHECK_THAT(AsText(LocksSheet(profile)),
             HasText("main (tid 100) waits for b, held by other (tid 101), in main;ab\n"
                     "other (tid 101) waits for a, held by main (tid 100), in run;ba\n"));
  CHECK_THAT(AsText(ReportSheet(profile, kCpuTime)), HasText("deadlock"));
}

TEST_CASE("No rows because waits were not recorded is not told as no contention") {
  Profile profile = MakeProfile({"main 4ms"});
  profile.processes[0].wait_hz = 0;
  CHECK_THAT(AsText(LocksSheet(profile)), HasText("not recorded"));
}

}  // namespace
}  // namespace sampler::test
