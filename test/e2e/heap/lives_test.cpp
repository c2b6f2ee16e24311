// Blocks that live across phases, files, pauses, processes and the memory cap.
#include "heap_run.h"

namespace sampler::test {
namespace {

// In MiB: what holds, spikes and comes_late have.
std::vector<double> Shares(const View& view) {
  std::vector<double> sizes;
  for (const char* function : {"holds", "spikes", "comes_late"}) {
    sizes.push_back(ValueOfRow(view, function) / kMiB);
  }
  return sizes;
}

void CheckStages(const std::string& file) {
  CHECK(Shares(ReportBy("allocated", file)) == std::vector<double>{30, 100, 20});
  CHECK(Shares(ReportBy("peak", file)) == std::vector<double>{30, 100, 0});
  CHECK(Shares(ReportBy("peak", file, {"--exclude", "spikes"})) == std::vector<double>{30, 0, 20});
  CHECK(Shares(ReportBy("live", file, {"--phase", "first"})) == std::vector<double>{30, 0, 0});
  CHECK(Shares(ReportBy("peak", file, {"--phase", "second"})) == std::vector<double>{30, 0, 20});
  CHECK(Shares(ReportBy("allocated", file, {"--phase", "second"})) ==
        std::vector<double>{0, 0, 20});
  CHECK(Shares(ReportBy("allocated", file, {"--section", "late"})) ==
        std::vector<double>{0, 0, 20});
}

TEST_CASE("Peak and live follow phases, windows and snapshots") {
  const HeapRun run("stages", kExact);
  CheckStages(run.file());
  CHECK(Shares(run.By("live")) == std::vector<double>{0, 0, 20});

  const Profile profile = run.profile();
  const Nanoseconds start_ns = profile.phases.back().start_ns;
  const std::string early = std::to_string((start_ns + 20 * base::kNsPerMs) / 1000) + "us";
  const std::string late = std::to_string(profile.phases.back().end_ns / 1000 - 20000) + "us";
  CHECK(Shares(run.By("live", {"--to", early})) == std::vector<double>{30, 0, 20});
  CHECK(Shares(run.By("peak", {"--from", early})) == std::vector<double>{30, 0, 20});
  CHECK(Shares(run.By("peak", {"--from", late})) == std::vector<double>{0, 0, 20});
  CHECK(Shares(run.By("allocated", {"--from", early})) == std::vector<double>{0, 0, 0});

  const std::vector<std::string> snapshots = run.folder.Find("*.phase*.json");
  REQUIRE(snapshots.size() == 2);
  CHECK(Shares(ReportBy("live", snapshots[1])) == std::vector<double>{30, 0, 20});
  CHECK(Shares(ReportBy("allocated", snapshots[1])) == std::vector<double>{0, 0, 20});
  const TempFolder other;
  REQUIRE(Sampler({"merge", snapshots[0], snapshots[1], "-o", other / "both.json"}).exit_code == 0);
  CheckStages(other / "both.json");
  CHECK(Shares(ReportBy("live", other / "both.json")) == std::vector<double>{30, 0, 20});
  CheckStages(run.folder.path());
}

TEST_CASE("What was allocated before a reset or in a pause is held, but not counted as allocated") {
  const HeapRun run("paused", kSampled);
  CHECK(Shares(run.By("allocated")) == std::vector<double>{0, 0, 0});
  CHECK(ValueOfRow(run.By("allocated"), "in_worker") == 40 * kMiB);
  CHECK(Shares(run.By("peak")) == std::vector<double>{30, 0, 20});
  CHECK(Shares(run.By("live")) == std::vector<double>{30, 0, 20});
}

TEST_CASE("A child has only its own blocks, and exec frees all") {
  const HeapRun run("family", kSampled);
  const auto whole_run = [&](const char* measure) { return ReportBy(measure, run.folder.path()); };
  CHECK(Shares(whole_run("allocated")) == std::vector<double>{30, 0, 20});
  CHECK(Shares(whole_run("live")) == std::vector<double>{0, 0, 20});
  CHECK(ValueOfRow(whole_run("live"), "in_worker") == 25 * kMiB);
  CHECK(Shares(whole_run("peak")) == std::vector<double>{30, 0, 20});
  CHECK(ValueOfRow(whole_run("peak"), "in_worker") == 0);
  const std::string before_exec = "*." + std::to_string(run.result.pid) + ".json";
  CHECK(Shares(ReportBy("live", run.folder.Find(before_exec).at(0))) ==
        std::vector<double>{30, 0, 0});
}

TEST_CASE("At the memory cap, freed blocks are merged and the figures stay exact") {
  const HeapRun run("churn", With(kExact, "SAMPLER_MEMORY", "8M"));
  CHECK(HasNote(run.profile(), "memory-cap-heap-time"));
  CHECK(run.profile().heap_blocks.size() < 20000);
  CHECK(ValueOfRow(run.By("allocations"), "churns", "self_count") == run.truth.at("churns.count"));
  CHECK(ValueOfRow(run.By("allocated"), "churns") == run.truth.at("churns.bytes"));
  const View peak = run.By("peak");
  CHECK(ValueOfRow(peak, "holds") == 5000);
  CHECK(ValueOfRow(peak, "spikes") == 70000);
  CHECK(ValueOfRow(peak, "churns") == 0);
}

TEST_CASE("With too many live blocks the interval widens, and the profile says so") {
  const HeapRun run("hoard", With(kExact, "SAMPLER_MEMORY", "8M"));
  const Profile profile = run.profile();
  CHECK(HasNote(profile, "memory-cap-heap"));
  CHECK(profile.processes.at(0).heap_every_bytes > 100);
  const View live = run.By("live");
  const double error = ValueOfRow(live, "in_worker", "self_error_bytes");
  const double truth = run.truth.at("in_worker.bytes");
  CHECK(ValueOfRow(live, "in_worker") == Approx(truth).margin(2.5 * error));
  CHECK(error < truth / 20);
}

}  // namespace
}  // namespace sampler::test
