// Pragmas take effect wherever the languages allow a statement, and change nothing else.
#include "project.h"

namespace sampler::test {
namespace {

constexpr char kHeaderInC[] = R"(#pragma once
inline int twice(int x) {
#pragma profile header start
  x *= 2;
#pragma profile header stop
  return x;
}
)";

constexpr char kProgramInC[] = R"c(#include <stdio.h>
#include "twice.h"
extern inline int twice(int x);
#define PRAGMA(text) _Pragma(#text)
#define TIMED(name, code) PRAGMA(profile name start) code; PRAGMA(profile name stop)
#define renamed not_this
int main(int argc, char** argv) {
  (void)argv;
  #  pragma profile renamed /* why */ \
     start // note
  int four = twice(2);
  if (argc > four)
#pragma profile never start
    printf("wrong ");
  else
#pragma profile "100% $1 \"else\"" start
    printf("right ");
  for (int i = 0; i < 2; ++i)
#pragma profile größe stop
    printf("%d ", i);
#if 0
#pragma profile malformed
#endif
  TIMED(macro, printf("in "))
  return 0;
}
)c";

constexpr char kProgramInCxx[] = R"cxx(extern "C" int printf(const char*, ...);
template <typename T> constexpr T Square(T x) {
#pragma profile square start
  const T result = x * x;
#pragma profile square stop
  return result;
}
static_assert(Square(3) == 9, "still a constant");
struct Shape {
  Shape() {
#pragma profile member start
  }
};
int main(int argc, char**) {
  Shape();
  [&] {
#pragma profile lambda start
    printf("%d %s", Square(argc + 1), R"(
#pragma profile text start
)");
  }();
  switch (argc) {
    case 0:
#pragma profile never start
      break;
    case 1:
#pragma profile case stop
      break;
  }
}
)cxx";

std::string WithCrlf(const std::string& text) {
  std::string converted;
  for (const char character : text) {
    if (character == '\n') converted += '\r';
    converted += character;
  }
  return converted;
}

TEST_CASE("C: headers, macros and bodies without braces") {
  const std::string compiler = GENERATE("gcc", "clang");
  const bool as_on_windows = GENERATE(false, true);
  const Project project;
  project.Write("twice.h", kHeaderInC);
  project.Write("app.c", as_on_windows ? "\xEF\xBB\xBF" + WithCrlf(kProgramInC) : kProgramInC);
  project.Build({compiler, "-std=c99", "-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-O2",
                 "-fno-pie", "-no-pie", "app.c"});
  CHECK(project.Marks() ==
        "<renamed <header header> <100% $1 \"else\" right größe> 0 größe> 1 <macro in macro> ");
  CHECK(project.Plain({project / "a.out"}).out == "right 0 1 in ");
}

TEST_CASE("C++: templates, constexpr, members, lambdas and raw strings") {
  const std::string compiler = GENERATE("g++", "clang++");
  const std::string standard = GENERATE("-std=c++14", "-std=c++20");
  const Project project;
  project.Write("app.cpp", kProgramInCxx);
  project.Build({compiler, standard, "-pedantic-errors", "-Wall", "-Werror", "app.cpp"});
  CHECK(project.Marks() ==
        "<member <lambda <square square> 4 \n#pragma profile text start\ncase> ");
}

TEST_CASE("a pragma leaves an OpenMP construct its body") {
  const Project project;
  project.Write("app.c", R"(#include <stdio.h>
int main(void) {
#pragma omp parallel num_threads(2)
#pragma profile a start
  printf("<a ");
}
)");
  project.Build({"gcc", "-fopenmp", "-Wall", "app.c"});
  CHECK(project.Marks() == "<a <a <a <a ");
}

}  // namespace
}  // namespace sampler::test
