// Each export, read by its format's own reader, agrees with `sampler report`.
#include <algorithm>
#include <protozero/pbf_reader.hpp>
#include <span>

#include "support/catch.h"
#include "support/product.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

Arguments Joined(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct Exported {
  Exported(const std::string& format, const Arguments& input) : format(format) {
    const Result result = Sampler(Joined({"export", "--format", format, "-o", path}, input));
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
    notes = result.err;
  }

  View Read(const Arguments& more = {}) const {
    const std::string script = SourcePath("test/e2e/export/read_export.py");
    // In a folder above the sources, callgrind_annotate lists some functions under two paths.
    const Result result =
        Run(Joined({"/usr/bin/python3", script, format, path}, more), {.folder = folder.path()});
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
    return ParseView(result.out);
  }

  std::string format;
  TempFolder folder;
  std::string path = folder / "export";
  std::string notes;
};

// A report's rows with the most self time. A trace has no place for [unsampled].
void CheckTopFunctions(const View& seen, const View& report, double margin_s) {
  REQUIRE(report.rows.size() >= 3);
  std::size_t place = 0;
  for (const Record& row : std::span(report.rows).first(3)) {
    if (row.Number("self_s") <= margin_s) continue;
    if (row.Text("name") == "[unsampled]" && !seen.Has("name", "[unsampled]")) continue;
    INFO(row.Text("name"));
    CHECK(seen.rows.at(place++).Number("self_s") == Approx(row.Number("self_s")).margin(margin_s));
    const Record& read = seen.Find("name", row.Text("name"));
    CHECK(read.Number("self_s") == Approx(row.Number("self_s")).margin(margin_s));
    if (!read.Has("total_s")) continue;
    CHECK(read.Number("total_s") == Approx(row.Number("total_s")).margin(margin_s));
  }
}

void CheckAgreement(const std::string& format, const Arguments& input) {
  INFO(format);
  const View report = SamplerView(Joined({"report"}, input));
  const View seen = Exported(format, input).Read();
  double total_s = report.Sum("self_s");
  if (format == "trace" && report.Has("name", "[unsampled]")) {
    total_s -= report.Find("name", "[unsampled]").Number("self_s");
  }
  const double margin_s = format == "trace" ? 5e-4 : 1e-6;
  CHECK(seen.summary.Number("total_s") == Approx(total_s).margin(margin_s));
  CheckTopFunctions(seen, report, margin_s);
}

const Arguments kWholeFormats = {"pprof", "callgrind", "speedscope", "trace", "folded", "csv"};
constexpr double kGprofRounding = 0.0075;

const Recording& Shapes() {
  static const Recording run({TestProgram("export_shapes")});
  return run;
}

TEST_CASE("Readers agree with the report on a program with recursion and inlining") {
  for (const std::string& format : kWholeFormats) {
    CheckAgreement(format, {Shapes().file()});
    CheckAgreement(format, {Shapes().file(), "--inline", "--clock", "wall", "--exclude", "Pong"});
  }
}

TEST_CASE("Readers agree with the report on sqlite3") {
  const Recording run({"sqlite3", ":memory:",
                       "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < "
                       "400000) SELECT count(DISTINCT hex(i * 7919 % 100003)) FROM n"});
  for (const std::string& format : kWholeFormats) CheckAgreement(format, {run.file()});
}

TEST_CASE("gprof agrees with the report on a real program, clones included") {
  const TempFolder folder;
  const Arguments lines(20'000, "main;solve;step 4ms");
  const std::string input = SaveProfile(MakeProfile(lines), folder);
  constexpr std::size_t kCopies = 40;  // Enough for samples in many functions.
  Arguments merge = {SamplerPath(), "merge", "-o", "/dev/null"};
  merge.insert(merge.end(), kCopies, input);
  const Recording run(merge);
  const std::string symbols = folder.Write(
      "symbols", Run({"sh", "-c", R"(nm -n "$0" | sed 's/ W / T /')", SamplerPath()}).out);
  const View seen = Exported("gmon", {run.file()}).Read({SamplerPath(), "-S", symbols});
  const View report = SamplerView({"report", run.file(), "--module", "sampler"});
  CHECK(seen.summary.Number("total_s") == Approx(report.Sum("self_s")).margin(kGprofRounding));
  for (std::size_t place = 0; place < 3; ++place) {
    CHECK(seen.rows.at(place).Number("self_s") ==
          Approx(report.rows.at(place).Number("self_s")).margin(kGprofRounding));
  }
}

TEST_CASE("gprof agrees with the report on the program's own code, and is told no more") {
  const Exported gmon("gmon", {Shapes().file()});
  const View seen = gmon.Read({TestProgram("export_shapes")});
  const View report = SamplerView({"report", Shapes().file(), "--module", "export_shapes"});
  CHECK(seen.summary.Number("total_s") == Approx(report.Sum("self_s")).margin(kGprofRounding));
  CheckTopFunctions(seen, report, kGprofRounding);
  CHECK(seen.Sum("calls") == 0);
  CHECK_THAT(gmon.notes, HasText("no wall time") && HasText("no call counts"));
}

TEST_CASE("gmon holds one phase, and more time than a bin's 16 bits") {
  const Profile recorded = Shapes().profile();
  const auto descend =
      std::ranges::find(recorded.functions, "shapes::Descend(int)", &Function::name);
  REQUIRE(descend != recorded.functions.end());
  Profile profile = MakeProfile({"f 1s phase=1", "f 200s phase=2"});
  profile.locations.at(0).offset = descend->offset + 2;
  const TempFolder folder;
  const View seen = Exported("gmon", {SaveProfile(profile, folder), "--phase", "2"})
                        .Read({TestProgram("export_shapes")});
  CHECK(seen.Find("name", descend->name).Number("self_s") == 200);
}

TEST_CASE("speedscope's schema accepts the export") {
  const Exported speedscope("speedscope", {Shapes().file()});
  const Result result = Run(
      {"/usr/bin/python3", SourcePath("test/support/check_schema.py"),
       SourcePath("test/e2e/export/node_modules/speedscope/dist/release/file-format-schema.json"),
       speedscope.path});
  CHECK(result.out + result.err == "");
}

TEST_CASE("pprof selects by thread, core and state") {
  const TempFolder folder;
  const std::string file = SaveProfile(
      MakeProfile({"main;a 1s core=0", "main;a 2s core=1 thread=pool", "main;b 4s wait=pipe"}),
      folder);
  const Exported pprof("pprof", {file, "--clock", "wall"});
  CHECK(pprof.Read({"-tagfocus=thread=pool"}).summary.Number("total_s") == 2);
  CHECK(pprof.Read({"-tagfocus=core=^0$"}).summary.Number("total_s") == 1);
  CHECK(pprof.Read({"-tagfocus=state=blocked"}).summary.Number("total_s") == 4);
  CHECK(pprof.Read({"-sample_index=cpu"}).summary.Number("total_s") == 3);
}

TEST_CASE("pprof's mappings are numbered in their order, with the program first") {
  Profile profile = MakeProfile({"main;a 1s"});
  profile.modules = {{.name = "libz.so"}, {.name = "libm.so"}, {.name = "app", .is_program = true}};
  const TempFolder folder;
  const Exported pprof("pprof", {SaveProfile(profile, folder)});
  // pprof itself would number them anew.
  const std::string bytes = Run({"sh", "-c", "gzip -dc <" + pprof.path}).out;
  std::vector<std::uint64_t> ids;
  constexpr int kMappingField = 3;
  for (protozero::pbf_reader message(bytes); message.next(kMappingField);) {
    protozero::pbf_reader mapping = message.get_message();
    if (mapping.next(1)) ids.push_back(mapping.get_uint64());
  }
  CHECK(ids == std::vector<std::uint64_t>{1, 2, 3});
}

TEST_CASE("pprof gets the date of the run, unless it can't hold it") {
  const auto read_when_started_at = [](std::int64_t unix_us) {
    Profile profile = MakeProfile({"main;a 1s"});
    profile.processes[0].start_unix_us = unix_us;
    const TempFolder folder;
    const Exported pprof("pprof", {SaveProfile(profile, folder)});
    const Result result =
        Run({"go", "tool", "pprof", "-raw", pprof.path}, {.env = {{"TZ", "UTC"}}});
    REQUIRE(result.exit_code == 0);
    return result.out;
  };
  CHECK_THAT(read_when_started_at(1'700'000'000'000'000), HasText("Time: 2023-11-14 22:13:20"));
  CHECK_THAT(read_when_started_at(4'000'000'000'000'000'000), !HasText("Time:"));
}

TEST_CASE("A trace shows states, phases, sections and calls, for processes that share their ids") {
  Profile profile = MakeProfile({"main;a 1s section=solve", "main;b 2s section=solve wait=pipe",
                                 "main;a 4s state=ready phase=2:late"});
  profile.probes = {{.name = "timed", .timed = true}, {.name = "counted"}};
  profile.calls = {{.probe = 0, .duration_ns = 500'000'000, .kept_as = "first"},
                   {.probe = 1, .kept_as = "first"}};
  const TempFolder folder;
  SaveProfile(profile, folder, "sampler.here.json");
  profile.processes[0].host = "elsewhere";
  SaveProfile(profile, folder, "sampler.there.json");

  const Record seen = Exported("trace", {folder.path()}).Read().summary;
  CHECK(seen.Number("state running") == 2);
  CHECK(seen.Number("state blocked: pipe") == 4);
  CHECK(seen.Number("state ready") == 8);
  CHECK(seen.Number("phase late") == 8);
  CHECK(seen.Number("section solve") == 6);
  CHECK(seen.Number("call timed") == 1);
  CHECK(seen.Number("call counted") == 2);
}

TEST_CASE("Awkward names stay names") {
  Profile profile = MakeProfile({"a;b 1s section=s", "a;c 2s", "a;d 4s", "a;e 8s"});
  const Arguments names = {"=cmd|'/c calc'!A0", "two\nlines;\"quoted\"", "(7) cpu 3", "@SUM(1,2)",
                           "-2+3"};
  for (std::size_t i = 0; i < names.size(); ++i) profile.functions.at(i).name = names[i];
  profile.threads[0].name = "+thread,\r\n";
  profile.sections[0].name = "=1+1";
  const TempFolder folder;
  const std::string file = SaveProfile(profile, folder);
  for (const std::string& format : kWholeFormats) {
    INFO(format);
    CHECK(Exported(format, {file}).Read().summary.Number("total_s") == 15);
  }
}

TEST_CASE("An export doesn't overwrite its own profile") {
  const TempFolder folder;
  const std::string file = SaveProfile(MakeProfile({"main 1s"}), folder);
  CHECK(Sampler({"export", "--format", "trace", "-o", file, folder.path()}).exit_code == 2);
  CHECK(LoadProfile(file).samples.size() == 1);
}

TEST_CASE("A binary format is not written to a terminal") {
  const Result result =
      Sampler({"export", "--format", "pprof", Shapes().file()}, {.terminal = true});
  CHECK(result.exit_code == 2);
  CHECK_THAT(result.out, HasText("-o"));
}

}  // namespace
}  // namespace sampler::test
