// What the report, the diff and the exports make of the heap.
#include <algorithm>

#include "heap_run.h"

namespace sampler::test {
namespace {

const HeapRun& Server() {
  static const HeapRun run("server", kSampled);
  return run;
}

std::string LinesWith(const std::string& text, const std::string& part) {
  return Run({"grep", "-F", part}, {.input = text}).out;
}

TEST_CASE("One screen names the holders, the leak and what is freed at once") {
  const std::string text = Sampler({"report", Server().file()}).out;
  CAPTURE(text);
  CHECK(std::ranges::count(text, '\n') <= 40);
  CHECK_THAT(text, HasText("Heap: peak ") && HasText("±") && !HasText("outside the heap"));
  CHECK_THAT(LinesWith(text, "held at peak"), HasText("fills_cache") && HasText("leaks"));
  CHECK_THAT(LinesWith(text, "keeps growing"), HasText("leaks") && !HasText("fills_cache"));
  CHECK_THAT(LinesWith(text, "freed at once"), HasText("scratch"));

  const std::vector<MemoryReading> readings = Server().profile().phases.at(0).memory;
  REQUIRE(readings.size() >= 3);
  CHECK(readings.front().heap_bytes < readings.back().heap_bytes);
  CHECK(readings.back().resident_bytes > 0);
}

TEST_CASE("Every view adds up to the same") {
  const std::string measure = GENERATE("allocated", "allocations", "peak", "live");
  const std::string key = measure == "allocations" ? "total_count" : "total_bytes";
  const double whole = Server().By(measure).summary.Number(key);
  REQUIRE(whole > 0);
  for (const char* view : {"threads", "cores", "phases"}) {
    CAPTURE(measure, view);
    CHECK(SamplerView({view, Server().file(), "--measure", measure}).Sum(key) == whole);
  }
  const View tree = SamplerView({"tree", Server().file(), "--measure", measure});
  CHECK(tree.Find("name", "main").Number(key) == Approx(whole).epsilon(0.05));
}

TEST_CASE("The program's own mappings stand apart, without reservations") {
  const HeapRun run("mappings", kSampled);
  const View mapped = run.By("mapped");
  CHECK(ValueOfRow(mapped, "maps", "total_bytes") == 48 * kMiB);
  CHECK(ValueOfRow(mapped, "commits", "total_bytes") == 24 * kMiB);
  CHECK(ValueOfRow(mapped, "remaps", "total_bytes") == 5 * kMiB);
  CHECK(mapped.summary.Number("total_bytes") == 77 * kMiB);
  CHECK(!run.By("peak").Has("name", "maps"));
  CHECK_THAT(Sampler({"report", run.file()}).out, HasText("outside the heap"));
}

TEST_CASE("pprof reads the four usual sample types") {
  const TempFolder folder;
  const std::string path = folder / "heap.pb.gz";
  REQUIRE(Sampler({"export", "--format", "pprof", "--measure", "live", Server().file(), "-o", path})
              .exit_code == 0);
  CHECK_THAT(
      Run({"go", "tool", "pprof", "-raw", path}).out,
      HasText("alloc_objects/count alloc_space/bytes inuse_objects/count inuse_space/bytes[dflt]"));
  const Record summary = Server().By("cpu").summary;
  for (const auto& [type, key] :
       {std::pair("inuse_space", "heap_live_bytes"), {"alloc_space", "heap_allocated_bytes"}}) {
    CHECK_THAT(Run({"go", "tool", "pprof", "-top", "-unit=B", "-sample_index", type, path}).out,
               HasText("of " + summary.Text(key) + "B total"));
  }
}

TEST_CASE("The gate fails on more memory, also where all of it grew") {
  const TempFolder old_runs;
  const TempFolder new_runs;
  for (int run = 0; run < 3; ++run) {
    const HeapRun before({TestProgram("heap_users"), "holds", "200"},
                         With(kExact, "SAMPLER_OUTPUT", old_runs.path()));
    const HeapRun after({TestProgram("heap_users"), "holds", "240"},
                        With(kExact, "SAMPLER_OUTPUT", new_runs.path()));
  }
  const auto gate = [](const TempFolder& a, const TempFolder& b) {
    return Sampler({"diff", a.path(), b.path(), "--measure", "peak", "--fail-above", "10"});
  };
  CHECK(gate(old_runs, new_runs).exit_code == 1);
  CHECK(gate(new_runs, old_runs).exit_code == 0);
}

TEST_CASE("Without the setting there is no heap, and a heap measure says how to get it") {
  const HeapRun run("relatives", With(kExact, "SAMPLER_HEAP", " Off "));
  CHECK(run.profile().heap_blocks.empty());
  const auto refused = Sampler({"report", run.file(), "--measure", "live"});
  CHECK(refused.exit_code != 0);
  CHECK_THAT(refused.err, HasText("--heap"));
  CHECK_THAT(Sampler({"report", run.file()}).out, !HasText("Heap"));
}

TEST_CASE("A bad interval is named, and the default holds") {
  const std::string value = GENERATE("0", "-1", "1.5", "often", "2T");
  const HeapRun run("heir", With(kSampled, "SAMPLER_HEAP_EVERY", value));
  CHECK_THAT(run.result.err, HasText("SAMPLER_HEAP_EVERY=" + value));
  CHECK(run.profile().processes.at(0).heap_every_bytes == 512 * base::kKiB);
}

}  // namespace
}  // namespace sampler::test
