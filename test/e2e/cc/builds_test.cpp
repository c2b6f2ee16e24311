// The ways in which builds call a compiler.
#include "project.h"

namespace sampler::test {
namespace {

TEST_CASE("several sources, objects, response files and standard input") {
  const std::string compiler = GENERATE("gcc", "clang");
  const Project project;
  project.Write("a dir/main.c", "void f(void);\nint main(void) {\n#pragma profile a start\nf();}");
  project.Write("f.c", "void f(void) {\n#pragma profile f stop\n}\n");
  project.Write("empty.S", ".section .note.GNU-stack,\"\",@progbits\n");

  SECTION("in one command") {
    project.Write("arguments", "'a dir/main.c' f.c\n-o app\n");
    project.Build({compiler, "empty.S", "@arguments"});
  }
  SECTION("compiled, then linked") {
    project.Build({compiler, "-c", "a dir/main.c", "f.c"});
    project.Build({compiler, "main.o", "f.o", "-o", "app"});
  }
  SECTION("from standard input") {
    project.Build({compiler, "-x", "c", "-", "a dir/main.c", "-oapp"}, project.Read("f.c"));
  }
  SECTION("preprocessed first") {
    project.Build({compiler, "-E", "f.c", "-o", "f.i"});
    project.Build({compiler, "a dir/main.c", "f.i", "-o", "app"});
  }
  CHECK(project.Marks("app") == "<a f> ");
}

TEST_CASE("commands that compile no pragma are left alone") {
  const Arguments command = GENERATE(Arguments{"gcc", "--version"}, Arguments{"gcc", "-E", "app.c"},
                                     Arguments{"gcc", "-MM", "app.c"},
                                     Arguments{"gcc", "-g", "-S", "plain.c", "-o", "-"});
  const Project project;
  project.Write("app.c", kMarkedMain);
  project.Write("plain.c", "int main(void) { return 0; }\n");
  const Result launched = project.Launch(command);
  CHECK(launched.exit_code == 0);
  CHECK(launched.out == project.Plain(command).out);
}

TEST_CASE("as CMake's compiler launcher, with a precompiled header") {
  const std::string compiler = GENERATE("g++", "clang++");
  const Project project;
  project.Write("common.h", "#pragma once\ninline void Step() {\n#pragma profile step start\n}\n");
  project.Write("app.cpp", "int main() { Step(); }\n");
  project.Write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(App CXX)
add_executable(app app.cpp)
target_compile_options(app PRIVATE -Wall -Werror)
target_precompile_headers(app PRIVATE common.h)
)");
  project.Plain({"cmake", "-B", "build", "-DCMAKE_CXX_COMPILER=" + compiler,
                 "-DCMAKE_CXX_COMPILER_LAUNCHER=" + SamplerPath() + ";cc"});
  const Result built = project.Plain({"cmake", "--build", "build"});
  REQUIRE(built.err == "");
  CHECK(project.Marks("build/app") == "<step ");
}

TEST_CASE("before ccache, marked and unmarked objects don't mix") {
  const Project project;
  project.Write("app.c", kMarkedMain);
  const Arguments command = {"ccache", "gcc", "-c", "app.c"};
  const RunOptions options = {.folder = project.path(), .env = {{"CCACHE_DIR", project / "cache"}}};
  for (const bool launched : {false, true, false, true}) {
    Arguments words = command;
    if (launched) words.insert(words.begin(), {SamplerPath(), "cc"});
    REQUIRE(Run(words, options).exit_code == 0);
    project.Plain({"gcc", "app.o"});
    CHECK(project.Marks() == (launched ? "<a a> " : ""));
  }
}

}  // namespace
}  // namespace sampler::test
