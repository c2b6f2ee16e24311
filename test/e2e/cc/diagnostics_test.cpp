// What the compiler tells the user, and writes beside the code, is as without the launcher.
#include "project.h"

namespace sampler::test {
namespace {

constexpr char kProgramWithWarnings[] = R"(#include "half.h"
#define SAME(a, b) ((a) == (b))
int main(int argc, char** argv) {
#pragma profile a start
  int    unused;
  if (SAME(argc, 1)) return HALF(argv);
  switch (argc) {
    case 2: ++argc;  // fall through
    default: break;
  }
#pragma profile a stop
  return 0;
}
)";

TEST_CASE("warnings and errors are the compiler's own, to the letter") {
  const std::string compiler = GENERATE("gcc", "clang");
  const std::string header = GENERATE("#warning old\n#define HALF(x) ((int)(x) / 0)\n",
                                      "#define HALF(x) ((x) / 2)\n", "#include <missing.h>\n");
  const Project project;
  project.Write("half.h", header);
  project.Write("app.c", kProgramWithWarnings);
  const Result launched = project.Launch({compiler, "-Wall", "-Wextra", "-c", "app.c"});
  const Result plain =
      project.Plain({compiler, "-Wall", "-Wextra", "-Wno-unknown-pragmas", "-c", "app.c"});
  CHECK_THAT(plain.err, HasText("half.h"));
  CHECK(launched.err == plain.err);
  CHECK(launched.exit_code == plain.exit_code);
}

TEST_CASE("other unknown pragmas are still reported") {
  const std::string compiler = GENERATE("gcc", "clang");
  const Project project;
  project.Write("app.c", std::string(kMarkedMain) + "#pragma profle a start\n");
  const Result warned = project.Launch({compiler, "-Wall", "-c", "app.c"});
  CHECK(warned.exit_code == 0);
  CHECK_THAT(warned.err, HasText("app.c:6:") && !HasText("app.c:2:"));
  CHECK(project.Launch({compiler, "-Wall", "-Werror", "-c", "app.c"}).exit_code == 1);
  CHECK(project.Find("app.o").empty());
}

TEST_CASE("without the launcher, a strict build needs -Wno-unknown-pragmas") {
  const std::string compiler = GENERATE("gcc", "clang");
  const Project project;
  project.Write("app.c", kMarkedMain);
  Arguments strict = {compiler, "-Wall", "-Wextra", "-Werror", "-c", "app.c"};
  CHECK(project.Launch(strict).exit_code == 0);
  CHECK_THAT(project.Plain(strict).err, HasText("unknown-pragmas"));
  strict.emplace_back("-Wno-unknown-pragmas");
  CHECK(project.Plain(strict).exit_code == 0);
}

TEST_CASE("a malformed or misplaced pragma fails at its line, and leaves no object") {
  const std::string compiler = GENERATE("gcc", "clang");
  const std::string pragma = GENERATE("#pragma profile a strat\n", "#pragma profile a start\n");
  const Project project;
  project.Write("bad.h", "int x;\n\n" + pragma);
  project.Write("app.c", "#include \"bad.h\"\n");
  const Result result = project.Launch({compiler, "-c", "app.c"});
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.err, HasText("bad.h:3:") && HasText("error"));
  CHECK(project.Find("app.o").empty());
}

TEST_CASE("dependency files are the same, and debug lines name the source") {
  const std::string compiler = GENERATE("gcc", "clang");
  const Project project;
  project.Write("src/empty.h", "");
  project.Write("src/app.c", std::string("#include \"empty.h\"\n") + kMarkedMain);
  const Arguments command = {compiler, "-g", "-MD", "-MP", "-c", "src/app.c", "-o", "out.o"};
  project.Plain(command);
  const std::string dependencies = project.Read("out.d");
  project.Write("out.d", "stale");
  project.Build(command);
  CHECK(project.Read("out.d") == dependencies);

  const std::string object = project.Read("out.o");
  CHECK(object.find("sampler-cc") == std::string::npos);
  const std::string code = project.Plain({"objdump", "-dlr", "out.o"}).out;
  const std::size_t stop = code.find("sampler_runtime_section_stop");
  REQUIRE(stop != std::string::npos);
  CHECK(code.substr(code.rfind("src/app.c:", stop)).starts_with("src/app.c:4"));
}

TEST_CASE("a missing compiler is named") {
  const Project project;
  const Result missing = project.Launch({"no-such-cc", "app.c"});
  CHECK(missing.exit_code == 2);
  CHECK_THAT(missing.err, HasText("can't run no-such-cc"));
  CHECK(project.Launch({}).exit_code == 2);
}

}  // namespace
}  // namespace sampler::test
