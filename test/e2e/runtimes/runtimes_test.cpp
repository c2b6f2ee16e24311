// Hosts that handle faults, walk their stacks or exit in ways of their own.
#include <filesystem>

#include "../calls/probed_run.h"
#include "support/skip.h"

namespace sampler::test {
namespace {

constexpr int kUnsupportedPolicy = 77;

bool Lacks(const std::string& command) {
  const bool lacks = Run({"sh", "-c", "command -v " + command}).exit_code != 0;
  if (lacks) Skip("Needs " + command);
  return lacks;
}

// Builds a source file of this folder into "program".
struct Built : TempFolder {
  Built(const std::string& source, Arguments compiler) {
    std::filesystem::copy(SourcePath("test/e2e/runtimes/" + source), path());
    compiler.insert(compiler.end(), {"-o", "program", source});
    const Result result =
        Run(compiler,
            {.folder = path(), .env = {{"CGO_ENABLED", "1"}}, .timeout = std::chrono::minutes(4)});
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
  }

  std::string program() const { return path() + "/program"; }
};

TEST_CASE("A handler sees a fault in moved code at its original place") {
  const std::string setting = GENERATE("SAMPLER_COUNT", "SAMPLER_TIME");
  const ProbedRun run({TestProgram("faulting_entries")}, {{setting, "probed_*"}});
  CHECK(run.calls.rows.size() == 5);
  for (const Record& row : run.calls.rows) {
    CAPTURE(setting, row.Text("name"), row.Text("note"));
    CHECK(row.Number("calls") == 100);
  }
}

TEST_CASE("Where code may not be changed, a probe is refused and the host runs on") {
  const std::string policy = GENERATE("mdwe-prctl", "mdwe-filter", "mdwe-kill");
  CAPTURE(policy);
  const TempFolder folder;
  const Result result = Run({TestProgram("hardened"), policy, SamplerPath(), "run", "--time",
                             "probed_load", "--", TestProgram("faulting_entries")},
                            {.folder = folder.path()});
  if (result.exit_code == kUnsupportedPolicy) return Skip("The kernel lacks " + policy);
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.err, HasText("probed_load: this process may not create executable memory"));
}

TEST_CASE("OCaml functions are counted or refused, and its C functions are timed") {
  if (Lacks("ocamlopt")) return;
  const Built built("roots.ml", {"ocamlopt", "-inline", "0"});
  const ProbedRun run({built.program()}, {{"SAMPLER_TIME", "*"}});
  const auto grow = std::ranges::find_if(run.calls.rows, [](const Record& row) {
    return row.Text("name").starts_with("camlRoots") &&
           row.Text("name").find("grow") != std::string::npos;
  });
  REQUIRE(grow != run.calls.rows.end());
  CHECK_THAT(grow->Text("note"), HasText("OCaml"));
  if (Run({"ocamlopt", "-version"}).out.starts_with("4.")) CHECK(grow->Number("calls") == 200);
  CHECK(run.Row("malloc").Number("total_s") > 0);
}

TEST_CASE("LuaJIT's errors pass through timed functions") {
  if (Lacks("luajit")) return;
  const ProbedRun run({"luajit", SourcePath("test/e2e/runtimes/errors.lua")},
                      {{"SAMPLER_TIME", "luajit*:*,libluajit*:*,sin"}});
  CHECK(run.Count("lua_newthread") == 2000);
  CHECK(run.Count("sin") >= 2000);
}

TEST_CASE("A cgo program leaves a whole profile, with or without a build id") {
  if (Lacks("go")) return;
  const std::string link_flags = GENERATE("-ldflags=", "-ldflags=-buildid= -s");
  const Built built("exits.go", {"go", "build", link_flags});
  for (const int status : {0, 3}) {
    CAPTURE(link_flags, status);
    Arguments command = {built.program()};
    if (status != 0) command.push_back(std::to_string(status));
    const Recording run(command, {.env = {{"SAMPLER_TIME", "program:*,clock"}}});
    CHECK(run.result.exit_code == status);
    const View report = SamplerView({"report", run.file()});
    CHECK(report.summary.Text("incomplete") == "false");
    CHECK(report.summary.Number("cpu_s") > 0.27);
    for (const Record& row : SamplerView({"calls", run.file()}).rows) {
      if (row.Text("module") == "program") CHECK_THAT(row.Text("note"), HasText("Go moves"));
    }
  }
}

}  // namespace
}  // namespace sampler::test
