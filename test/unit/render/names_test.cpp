#include "analysis/render/names.h"

#include "analysis/render/style.h"
#include "support/catch.h"

namespace sampler::test {
namespace {

TEST_CASE("C++ names lose their noise, and other names stay") {
  const auto [name, shortened] = GENERATE(table<std::string, std::string>({
      {"void ns::Cache<int>::Find<char>(Key const&) const", "ns::Cache<>::Find<>"},
      {"(anonymous namespace)::Spin(double)", "Spin"},
      {"std::vector<int, std::allocator<int> > make<int>(void (*)(int))", "make<>"},
      {"main::{lambda(int, char)#2}::operator()(int, char) const", "main::{lambda#2}::operator()"},
      {"Run(int) const::{lambda()#1}::operator()() const", "Run::{lambda#1}::operator()"},
      {"bool operator< <int>(A<int>, A<int>)", "operator<<>"},
      {"bool std::operator==<char>(A, A)", "std::operator==<>"},
      {"Out::operator<<(int)", "Out::operator<<"},
      {"Ptr<A>::operator->() const", "Ptr<>::operator->"},
      {"operator new[](unsigned long)", "operator new[]"},
      {"Flag::operator bool() const", "Flag::operator bool"},
      {"solve(int) [clone .isra.0]", "solve"},
      {"std::__cxx11::list<int>::sort()", "std::list<>::sort"},
      {"name[abi:cxx11](int)", "name"},
      {"libc.so.6+0x27190", "libc.so.6+0x27190"},
      {"[generated code]", "[generated code]"},
      {"<T as core::Drop>::drop", "<T as core::Drop>::drop"},
      {"main.(*Server).Run", "main.(*Server).Run"},
      {"JS:*fib (app.js:3)", "JS:*fib (app.js:3)"},
      {"log(char const*, ...)", "log"},
  }));
  CHECK(ShortName(name) == shortened);
}

TEST_CASE("A name can't control the terminal") {
  CHECK(Printable("a\x1b[2J\r\n") == R"(a\x1b[2J\x0d\x0a)");
  CHECK(Printable("\xc2\x9b \xff \xe2\x80") == R"(\xc2\x9b \xff \xe2\x80)");
  CHECK(Printable(std::string("a\0b", 3)) == R"(a\x00b)");
  CHECK(Printable("größe 計算") == "größe 計算");
}

TEST_CASE("Width counts cells, and eliding never splits a character") {
  CHECK(DisplayWidth("größe 計算") == 10);
  CHECK(Elide("abcdefghijkl", 9) == "abc...jkl");
  CHECK(Elide("計算計算計算", 9) == "計...算");
  CHECK(Elide("short", 9) == "short");
}

TEST_CASE("A call path that is too wide keeps its inner frames") {
  const TextStyle style;
  CHECK(style.CallPath("main;a(int);b", 8) == "main;a;b");
  CHECK(style.CallPath("main;outer;inner;leaf", 15) == "...;inner;leaf");
}

TEST_CASE("A CSV cell is never a formula") {
  CHECK(CsvCell("plain") == "plain");
  CHECK(CsvCell("f(int, \"x\")") == R"csv("f(int, ""x"")")csv");
  CHECK(CsvCell("=1+1") == "'=1+1");
  CHECK(CsvCell(" @SUM(A1)") == "' @SUM(A1)");
  CHECK(CsvCell("\t=1") == R"(\x09=1)");
  CHECK(CsvCell("main;=1") == "\"main;=1\"");
}

}  // namespace
}  // namespace sampler::test
