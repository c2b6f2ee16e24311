#include "inlined_program.h"
#include "support/catch.h"

namespace sampler::test {
namespace {

const Recording& InlinedRun(const char* compiler) {
  static std::map<std::string, Recording> runs;
  const Arguments command = {TestProgram(std::string("inlined_") + compiler), kUnitsOfWork};
  return runs.try_emplace(compiler, command).first->second;
}

TEST_CASE("the hot line is named through inlining") {
  const std::string file = InlinedRun(GENERATE("gcc", "clang")).file();
  const Record top = SamplerView({"report", file, "--by", "line"}).rows.at(0);
  CHECK(top.Text("name") == "inlined.cpp:" + LineOf("The hot line."));
  CHECK_THAT(top.Text("function"), HasText("shapes::Mix"));
  CHECK(SamplerView({"report", file, "--by", "file"}).rows.at(0).Text("name") ==
        InlinedSourcePath());

  const View lines = SamplerView({"annotate", "Grind", file});
  CHECK(lines.Find("line", LineOf("The hot line.")).Number("self_pct") > 50);
  CHECK(lines.Find("line", LineOf("The loop.")).Number("total_pct") > 90);
  CHECK_THAT(Sampler({"annotate", "inlined.cpp", file}).out, HasText("// The hot line."));
}

TEST_CASE("the costly call site is named through inlining") {
  const std::string file = InlinedRun(GENERATE("gcc", "clang")).file();
  const View callers = SamplerView({"callers", "Grind", file});
  const Record& costly = callers.rows.at(0);
  CHECK(costly.Text("line") == LineOf("The costly call."));
  CHECK(costly.Text("outer_line") == LineOf("The inlined call."));
  CHECK(costly.Number("share_pct") == Approx(80).margin(15));
  CHECK(callers.rows.at(1).Text("line") == LineOf("The cheap call."));

  const View main = SamplerView({"annotate", "main", file});
  CHECK(main.Find("line", LineOf("The costly call.")).Text("callee") == kGrind);
  const View stacks = SamplerView({"stacks", file, "-n", "20", "--seed", "1"});
  CHECK_THAT(stacks.Find("line", LineOf("The costly call.")).Text("source"), HasText("Grind("));
}

TEST_CASE("instructions add up to their function, and show its calls") {
  const std::string file = InlinedRun(GENERATE("gcc", "clang")).file();
  const View grind = SamplerView({"annotate", "Grind", file, "--asm"});
  CHECK(grind.Sum("self_s") == Approx(grind.summary.Number("self_s")));
  CHECK(grind.summary.Number("self_pct") > 90);
  const Record call = SamplerView({"annotate", "main", file, "--asm"}).rows.at(0);
  CHECK_THAT(call.Text("instruction"),
             (HasText("call") || HasText("bl ")) && HasText("<shapes::Grind>"));
  CHECK(call.Text("line") == LineOf("The costly call."));
}

TEST_CASE("a report is the same after symbolizing, unless inlined functions are asked for") {
  const Recording& run = InlinedRun("gcc");
  const std::string stored = run.folder / "stored.json";
  REQUIRE(Sampler({"symbolize", run.file(), "-o", stored}).exit_code == 0);
  CHECK(SchemaErrors(stored).empty());
  const std::string once = run.folder.Read("stored.json");
  REQUIRE(Sampler({"symbolize", stored}).exit_code == 0);
  CHECK(run.folder.Read("stored.json") == once);

  const auto report = [](const std::string& file) {
    return Sampler({"report", file, "--format", "csv"}).out;
  };
  CHECK(report(stored) == report(run.file()));
  CHECK(SamplerView({"report", stored}).rows.at(0).Text("name") == kGrind);
  const View inlined = SamplerView({"report", stored, "--inline"});
  CHECK_THAT(inlined.rows.at(0).Text("name"), HasText("shapes::Mix"));
  CHECK(inlined.Find("name", kGrind).Number("total_pct") > 90);
}

TEST_CASE("a merge of a raw and a symbolized profile has the lines of both") {
  const TempFolder folder;
  const Recording second({TestProgram("inlined_gcc"), "3"});
  REQUIRE(Sampler({"symbolize", second.file()}).exit_code == 0);
  const std::string merged = folder / "merged.json";
  REQUIRE(Sampler({"merge", second.file(), InlinedRun("gcc").file(), "-o", merged}).exit_code == 0);
  const View lines = SamplerView({"annotate", "Grind", merged});
  CHECK(lines.Find("line", LineOf("The loop.")).Number("total_s") ==
        Approx(lines.summary.Number("total_s")).epsilon(0.02));
  CHECK(lines.Find("line", LineOf("The hot line.")).Number("self_pct") > 50);
}

TEST_CASE("generated code takes its names from a perf map") {
  const Recording run({TestProgram("generated")});
  CHECK(SamplerView({"report", run.file()}).rows.at(0).Text("name") == "[generated code]");
  const View named = SamplerView({"report", run.file(), "--debug-dir", run.folder.path()});
  CHECK(named.rows.at(0).Text("name") == "count down (tier 2)");
  CHECK_THAT(Sampler({"annotate", "count*", run.file(), "--debug-dir", run.folder.path()}).err,
             HasText("is generated code"));
}

}  // namespace
}  // namespace sampler::test
