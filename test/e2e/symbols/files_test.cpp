// Which binaries, debug files and sources are found, and which are refused.
#include <filesystem>

#include "inlined_program.h"
#include "support/catch.h"

namespace sampler::test {
namespace {

namespace fs = std::filesystem;

void MustRun(const Arguments& command, const TempFolder& folder) {
  const Result result = Run(command, {.folder = folder.path()});
  INFO(result.err);
  REQUIRE(result.exit_code == 0);
}

// The name and the hot line that a report gives; without debug information, neither is right.
bool KnowsTheCode(Arguments arguments) {
  arguments.insert(arguments.begin(), "report");
  const bool has_name = SamplerView(arguments).rows.at(0).Text("name") == kGrind;
  arguments.insert(arguments.end(), {"--by", "line"});
  const Record top = SamplerView(arguments).rows.at(0);
  REQUIRE(top.Has("line") == has_name);
  return has_name && top.Text("line") == LineOf("The hot line.");
}

TEST_CASE("a stripped program gets names and lines from its own debug file only") {
  const TempFolder folder;
  MustRun({"objcopy", "--only-keep-debug", TestProgram("inlined_gcc"), "app.dbg"}, folder);
  MustRun(
      {"objcopy", "--strip-all", "--add-gnu-debuglink=app.dbg", TestProgram("inlined_gcc"), "app"},
      folder);
  const Recording run({folder / "app", kUnitsOfWork});
  CHECK(KnowsTheCode({run.file()}));

  const Profile profile = run.profile();
  const std::string id = std::ranges::find(profile.modules, "app", &Module::name)->build_id;
  const std::string by_id =
      folder.Write("symbols/.build-id/" + id.substr(0, 2) + "/" + id.substr(2) + ".debug", "");
  fs::rename(folder / "app.dbg", by_id);
  CHECK_FALSE(KnowsTheCode({run.file()}));
  CHECK(KnowsTheCode({run.file(), "--debug-dir", folder / "symbols"}));

  MustRun({"objcopy", "--only-keep-debug", TestProgram("inlined_clang"), "app.dbg"}, folder);
  CHECK_FALSE(KnowsTheCode({run.file()}));
  CHECK_THAT(Sampler({"report", run.file()}).out, HasText("app.dbg was not used"));

  fs::resize_file(by_id, fs::file_size(by_id) / 2);
  CHECK_FALSE(KnowsTheCode({run.file(), "--debug-dir", folder / "symbols"}));
}

TEST_CASE("a rebuilt program is never used, and a symbolized profile outlives its build") {
  const TempFolder folder;
  fs::copy_file(InlinedSourcePath(), folder / "app.cpp");
  MustRun({"g++", "-O2", "-g", "app.cpp", "-o", "app"}, folder);
  const Recording raw({folder / "app", kUnitsOfWork});
  REQUIRE(Sampler({"run", "--output", "stored.json", "--", "./app", kUnitsOfWork},
                  {.folder = folder.path()})
              .exit_code == 0);

  fs::create_directories(folder / "old/src");
  fs::rename(folder / "app.cpp", folder / "old/src/app.cpp");
  CHECK_THAT(Sampler({"annotate", "Grind", raw.file()}).out, HasText("--source-dir"));
  CHECK_THAT(Sampler({"annotate", "Grind", raw.file(), "--source-dir", folder / "old/src"}).out,
             HasText("// The hot line."));
  folder.Write("app.cpp", "// Rewritten.\n");
  CHECK_THAT(Sampler({"annotate", "Grind", raw.file()}).out, HasText("is newer than the build"));

  fs::rename(folder / "app", folder / "old/app");
  fs::copy_file(TestProgram("inlined_clang"), folder / "app");
  const View lines = SamplerView({"report", raw.file(), "--by", "line"});
  CHECK(lines.rows.at(0).Text("name") == kGrind);
  CHECK_THAT(SamplerView({"report", raw.file()}).summary.Text("notes"), HasText("build id"));
  CHECK(Sampler({"annotate", "Grind", raw.file(), "--asm"}).exit_code == 2);
  CHECK(KnowsTheCode({raw.file(), "--debug-dir", folder / "old"}));

  const View stored = SamplerView({"annotate", "Grind", folder / "stored.json"});
  CHECK_THAT(stored.Find("line", LineOf("The hot line.")).Text("source"), HasText("sink"));
  CHECK(stored.summary.Text("notes") == "[]");
}

}  // namespace
}  // namespace sampler::test
