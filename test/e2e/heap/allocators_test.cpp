// Each allocator, and each way into it, against programs that count for themselves.
#include <filesystem>
#include <regex>

#include "heap_run.h"
#include "support/skip.h"

namespace sampler::test {
namespace {

bool IsInstalled(const std::string& library) {
  return Run({"true"}, {.env = {{"LD_PRELOAD", library}}}).err.empty();
}

bool HasCommand(const std::string& name) {
  return Run({"sh", "-c", "command -v " + name}).exit_code == 0;
}

void CheckRelatives(const HeapRun& run) {
  const View bytes = run.By("allocated");
  const View counts = run.By("allocations");
  const View live = run.By("live");
  REQUIRE(run.truth.size() > 40);
  for (const auto& [key, truth] : run.truth) {
    const std::string function = key.substr(0, key.find('.'));
    CAPTURE(key);
    if (key.ends_with(".bytes")) CHECK(ValueOfRow(bytes, function) == truth);
    if (key.ends_with(".count")) CHECK(ValueOfRow(counts, function, "self_count") == truth);
    if (function.starts_with("by_")) CHECK(ValueOfRow(live, function) == 64);
  }
  CHECK(ValueOfRow(live, "grows_by_realloc") == 1000);
  CHECK(ValueOfRow(live, "in_worker") == 0);
  // `new` throws inside. Where that code isn't split off, the exception counts as the caller's.
  const double exception_bytes = SAMPLER_CPU == std::string("aarch64") ? 136 : 0;
  CHECK(ValueOfRow(bytes, "fails") <= exception_bytes);
  CHECK(ValueOfRow(run.By("allocated", {"--thread", "worker"}), "in_worker") == 20000);
  CHECK(run.By("mapped").summary.Number("total_bytes") == 0);
  CHECK(!HasNote(run.profile(), "heap-unseen"));
}

TEST_CASE("At an interval of 1, every relative of malloc is exact") {
  const HeapRun run("relatives", kExact);
  CheckRelatives(run);
  CHECK(SchemaErrors(run.file()).empty());
}

TEST_CASE("So they are under other allocators, preloaded in either order") {
  const std::string library =
      GENERATE("libjemalloc.so.2", "libtcmalloc_minimal.so.4", "libmimalloc.so.2");
  const bool comes_first = GENERATE(true, false);
  CAPTURE(library, comes_first);
  if (!IsInstalled(library)) return Skip("Needs " + library);
  const std::string preload =
      comes_first ? library + ":" + LibraryPath() : LibraryPath() + ":" + library;
  CheckRelatives(HeapRun({"env", "LD_PRELOAD=" + preload, TestProgram("heap_users"), "relatives"},
                         With(kExact, "SAMPLER_QUIET", "1")));
}

TEST_CASE("And with jemalloc linked into the program") {
  const std::string program = TestProgram("heap_users_jemalloc");
  if (!std::filesystem::exists(program)) return Skip("Needs libjemalloc-dev");
  CheckRelatives(HeapRun({program, "relatives"}, kExact));
}

TEST_CASE("A new that throws is caught, and sampling goes on") {
  const std::string library = GENERATE("", "libjemalloc.so.2", "libtcmalloc_minimal.so.4");
  if (!IsInstalled(library)) return Skip("Needs " + library);
  const HeapRun run("throws", With(kExact, "LD_PRELOAD", library));
  CHECK(ValueOfRow(run.By("allocated"), "by_new") == run.truth.at("by_new.bytes"));
}

TEST_CASE("Small, periodic and nested allocations are estimated within the stated error") {
  const std::string library = GENERATE("", "libjemalloc.so.2");
  if (!IsInstalled(library)) return Skip("Needs " + library);
  const HeapRun run("mixture",
                    With(With(kSampled, "SAMPLER_HEAP_EVERY", "64k"), "LD_PRELOAD", library));
  // The error is two standard deviations, and a test may fail once in a million.
  constexpr double kErrors = 2.5;
  for (const auto& [measure, unit] : {std::pair("allocated", "bytes"), {"allocations", "count"}}) {
    const View view = run.By(measure);
    for (const std::string function : {"tiny", "periodic", "near_interval", "through_new"}) {
      CAPTURE(library, measure, function);
      const double truth = run.truth.at(function + "." + unit);
      const double error = ValueOfRow(view, function, std::string("self_error_") + unit);
      CHECK(ValueOfRow(view, function, std::string("self_") + unit) ==
            Approx(truth).margin(kErrors * error));
      CHECK(error < truth / 5);
    }
  }
}

TEST_CASE("An allocator that is loaded later is seen, and its mappings aren't counted again") {
  const HeapRun run({TestProgram("heap_users"), "plugin", TestProgram("heap_plugin")}, kExact);
  CHECK(ValueOfRow(run.By("live"), "in_plugin") == 12345);
  CHECK(run.By("mapped").summary.Number("total_bytes") == 0);
}

TEST_CASE("Probes on malloc and free count the same with the heap on") {
  const std::string setting = GENERATE("SAMPLER_COUNT", "SAMPLER_TIME");
  const HeapRun alone("relatives", With({}, setting, "malloc,free,realloc"));
  const HeapRun both("relatives", With(kExact, setting, "malloc,free,realloc"));
  CheckRelatives(both);
  const View calls_alone = SamplerView({"calls", alone.file()});
  const View calls = SamplerView({"calls", both.file()});
  for (const char* name : {"malloc", "free", "realloc"}) {
    CHECK(ValueOfRow(calls, name, "calls") == calls_alone.Find("name", name).Number("calls"));
  }
}

TEST_CASE("An allocator that can't be redirected is left alone, and every view says so") {
  const HeapRun run({TestProgram("bump_allocator")}, kExact);
  CHECK_THAT(run.result.err, HasText("can't see") && HasText("registers"));
  CHECK_THAT(Sampler({"tree", run.file(), "--measure", "live"}).out, HasText("can't see"));
  CHECK(Sampler({"diff", run.file(), run.file(), "--measure", "allocated"}).exit_code == 2);
}

TEST_CASE("A Rust program's allocations are seen") {
  if (!HasCommand("rustc")) return Skip("Needs rustc");
  const TempFolder folder;
  const std::string program = folder / "holder";
  REQUIRE(Run({"rustc", "-O", SourcePath("test/e2e/heap/holder.rs"), "-o", program}).exit_code ==
          0);
  const HeapRun run({program}, kSampled);
  CHECK(ValueOfRow(run.By("live"), "holder::keeps", "total_bytes") == 30 * kMiB);
  CHECK(ValueOfRow(run.By("live"), "holder::drops", "total_bytes") == 0);
  CHECK(ValueOfRow(run.By("peak"), "holder::drops", "total_bytes") == 50 * kMiB);
}

TEST_CASE("On a real program, the count and the peak are heaptrack's") {
  if (!HasCommand("heaptrack") || !HasCommand("sqlite3"))
    return Skip("Needs heaptrack and sqlite3");
  const Arguments command = {
      "sqlite3", ":memory:",
      "create table t as with recursive n(i) as (select 1 union all select i + 1 from n where i < "
      "10000) select i, printf('%0200d', i * 7919 % 30011) s from n; create index x on t(s);"};
  const HeapRun run(command, kExact);
  Arguments traced = {"heaptrack", "-o", run.folder / "trace"};
  traced.insert(traced.end(), command.begin(), command.end());
  REQUIRE(Run(traced).exit_code == 0);
  const std::string text = Run({"heaptrack_print", run.folder.Find("trace.*").at(0)}).out;
  const auto figure = [&](const std::string& pattern) {
    std::smatch match;
    const std::string ending = text.substr(text.rfind("total runtime"));
    REQUIRE(std::regex_search(ending, match, std::regex(pattern)));
    return std::stod(match[1]);
  };
  const Record summary = run.By("cpu").summary;
  CHECK(summary.Number("heap_allocations") ==
        Approx(figure("calls to allocation functions: ([0-9]+)")).epsilon(0.001));
  // heaptrack brings libstdc++ along, which takes 73 KB.
  CHECK(summary.Number("heap_peak_bytes") / 1e6 ==
        Approx(figure("peak heap memory consumption: ([0-9.]+)M")).margin(0.1));
}

}  // namespace
}  // namespace sampler::test
