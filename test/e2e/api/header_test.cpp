// The header needs nothing from the build of the program that uses it.
#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

constexpr char kCaller[] = R"(#include <sampler/sampler.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
int call_all(void) {
  errno = EDOM;
  sampler_pause();
  sampler_resume();
  sampler_reset();
  sampler_phase("a");
  sampler_section_start("a");
  sampler_section_stop("a");
  const int snapshot = sampler_snapshot("a");
  const int untouched = errno == EDOM && !dlerror();
  printf("loaded %d, snapshot %d, untouched %d", sampler_is_loaded(), snapshot, untouched);
  return 0;
}
)";
constexpr char kMain[] = "int call_all(void);\nint main(void) { return call_all(); }\n";
constexpr char kWithLibrary[] = "loaded 1, snapshot 0, untouched 1";
constexpr char kWithoutLibrary[] = "loaded 0, snapshot 1, untouched 1";

class CallerProject : public TempFolder {
 public:
  CallerProject() {
    Write("caller.c", kCaller);
    Write("main.c", kMain);
  }

  void Compile(const std::string& command) const {
    const Result result = Run({"sh", "-c", command + " -Wall -Wextra -Werror -pedantic"},
                              {.folder = path(), .env = {{"CPATH", SourcePath("include")}}});
    CHECK(result.err == "");
    REQUIRE(result.exit_code == 0);
  }

  std::string Alone() const { return Run({*this / "a.out"}).out; }
  std::string Profiled() const { return Recording({*this / "a.out"}).result.out; }
};

#if defined(__x86_64__)
#define OTHER_SYNTAX "-masm=intel"
#else
#define OTHER_SYNTAX ""
#endif

TEST_CASE("the header works with no link flag, in any kind of program") {
  const std::string compiler = GENERATE(
      "gcc -std=c99", "gcc -std=c99 -O2 -fno-pie -no-pie", "gcc -O2 -flto -fvisibility=hidden",
      "g++ -std=c++11 -O2 " OTHER_SYNTAX " -Wold-style-cast -Wzero-as-null-pointer-constant",
      "clang -std=c99 -fno-pie -no-pie", "clang++ -x c++ -std=c++20 -O2");
  INFO(compiler);
  const CallerProject project;
  project.Compile(compiler + " caller.c main.c");
  CHECK(project.Alone() == kWithoutLibrary);
  CHECK(project.Profiled() == kWithLibrary);
}

TEST_CASE("the header works in a shared library") {
  const CallerProject project;
  project.Compile("gcc -shared -fPIC -Wl,--no-undefined caller.c -o caller.so");
  project.Compile("gcc main.c " + project / "caller.so");
  CHECK(project.Alone() == kWithoutLibrary);
  CHECK(project.Profiled() == kWithLibrary);
}

TEST_CASE("a static program links, and its calls do nothing") {
  const CallerProject project;
  project.Compile("gcc -static caller.c main.c");
  CHECK(project.Alone() == kWithoutLibrary);
}

}  // namespace
}  // namespace sampler::test
