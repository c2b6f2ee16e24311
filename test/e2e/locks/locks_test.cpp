#include <sched.h>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

double SecondsWaited(const View& locks, const std::string& key, const std::string& part) {
  double seconds = 0;
  for (const Record& row : locks.rows) {
    if (row.Text(key).find(part) != std::string::npos) seconds += row.Number("wait_s");
  }
  return seconds;
}

const Record& LongestWaitIn(const View& locks, const std::string& function) {
  for (const Record& row : locks.rows) {
    if (row.Text("waiter").find(function) != std::string::npos) return row;
  }
  throw std::runtime_error("no wait in " + function);
}

TEST_CASE("Every kind of lock has its time, kind and name") {
  const Recording run({TestProgram("every_lock")});
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  INFO(Sampler({"locks", run.file(), "--full-names"}).out);
  const View locks = SamplerView({"locks", run.file()});
  const auto check = [&](const std::string& waiter, const std::string& kind, const char* lock) {
    CAPTURE(waiter);
    CHECK(SecondsWaited(locks, "waiter", waiter) == Approx(truth.at(waiter)).epsilon(0.1));
    CHECK(LongestWaitIn(locks, waiter).Text("kind") == kind);
    CHECK(LongestWaitIn(locks, waiter).Text("lock").ends_with(lock));
  };
  check("on_reading", "read-write lock", "catalog");
  check("on_writing", "read-write lock", "catalog");
  check("behind_readers", "read-write lock", "read_only");
  check("on_flock", "file lock", "/whole.lock");
  check("on_fcntl", "file lock", "/range.lock");
  check("on_semaphore", "semaphore", "tickets");
  check("on_abseil", "Abseil mutex", "[unknown]");
  check("on_spinlock", "spinlock", "[unknown]");
  CHECK(LongestWaitIn(locks, "on_reading").Text("holder") == "main;hold_all");
  CHECK(LongestWaitIn(locks, "on_writing").Text("holder") == "main;hold_all");
  CHECK(LongestWaitIn(locks, "behind_readers").Text("holder") == "[no writer seen]");

  const std::string report = Sampler({"report", run.file(), "--top", "20"}).out;
  CHECK_THAT(report, HasText("read-write lock"));
  CHECK_THAT(report, !HasText("lock (idle)"));
}

TEST_CASE("Rust's locks are told from other futexes") {
  const TempFolder folder;
  const std::string program = folder / "rust_locks";
  if (Run({"sh", "-c", "command -v rustc"}).exit_code != 0) return Skip("Needs rustc");
  REQUIRE(
      Run({"rustc", "-O", SourcePath("test/e2e/locks/rust_locks.rs"), "-o", program}).exit_code ==
      0);
  const Recording run({program});
  const View locks = SamplerView({"locks", run.file()});
  CHECK_THAT(locks.Find("kind", "Rust mutex").Text("lock"), HasText("QUEUE"));
  CHECK_THAT(locks.Find("kind", "Rust rwlock").Text("lock"), HasText("TABLE"));
}

TEST_CASE("The holder is known where threads hold several mutexes, each briefly") {
  const std::string holds = GENERATE("turns", "together");
  const Recording run({TestProgram("traded_locks"), holds});
  INFO(holds << "\n" << Sampler({"locks", run.file()}).out);
  const View locks = SamplerView({"locks", run.file(), "--focus", "peek"});
  const double named =
      SecondsWaited(locks, "holder", "sorter") + SecondsWaited(locks, "holder", "packer");
  CHECK(named > 0.8 * locks.Sum("wait_s"));
}

TEST_CASE("Spinning in OpenMP's runtime is waiting, and only the unbalanced region is named") {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  if (CPU_COUNT(&cores) < 2) return Skip("OpenMP doesn't spin on one core");
  const Recording run({TestProgram("unbalanced")}, {.env = {{"OMP_WAIT_POLICY", "active"}}});
  const std::string report = Sampler({"report", run.file(), "--full-names"}).out;
  CHECK_THAT(report, HasText("is spinning"));
  CHECK_THAT(report, HasText("region in lopsided is unbalanced"));
  CHECK_THAT(report, !HasText("region in even"));
  CHECK(SamplerView({"report", run.file(), "--state", "spinning"}).summary.Number("cpu_s") ==
        Approx(PrintedTruth(run.result.out).at("waiting_cpu")).epsilon(0.2));
}

}  // namespace
}  // namespace sampler::test
