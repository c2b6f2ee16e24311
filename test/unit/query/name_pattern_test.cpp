#include "base/name_pattern.h"

#include "support/catch.h"

namespace sampler::base {
namespace {

using Names = std::vector<std::string>;

bool PatternMatches(std::string_view pattern, std::string_view name) {
  return NamePattern(pattern).Matches(name);
}

TEST_CASE("a pattern may leave out any part of a name") {
  const std::string name = "int ns::Cache<int, long>::get(char*) const [clone .isra.0]";
  for (const char* pattern :
       {"get", " get ", "Cache::get", "::ns::Cache::get", "Cache<int,long>::get", "Cache<*>::get",
        "Cache<>::get", "get(char *)", "get(char*) const", "get(*ha*)", "ns::*", "g?t",
        "[f-h]et"}) {
    CAPTURE(pattern);
    CHECK(PatternMatches(pattern, name));
  }
  for (const char* pattern : {"", "ge", "Get", "::get", "ache::get", "Cache", "Cache<int>::get",
                              "get(char)", "get()", "*char*", "*long*", "int", "[!g]et"}) {
    CAPTURE(pattern);
    CHECK_FALSE(PatternMatches(pattern, name));
  }
}

TEST_CASE("operators, clones and other odd names match as they are written") {
  struct Case {
    const char* pattern;
    const char* name;
    bool matches;
  };
  const std::vector<Case> cases = {
      {"solve", "solve.isra.0.cold", true},
      {"solve.cold", "solve.cold", true},
      {"solve.cold", "solve", false},
      {"solve", "solve._omp_fn.0", false},
      {"main()", "main", true},
      {"operator*", "A::operator*(A)", true},
      {"operator*", "A::operator+(A)", false},
      {"operator<<", "std::ostream& std::operator<< <char>(std::ostream&, char)", true},
      {"operator<", "std::ostream& std::operator<< <char>(std::ostream&, char)", false},
      {"operator()", "main::{lambda(int)#1}::operator()(int) const", true},
      {"operator[]", "V<int>::operator[](int)", true},
      {"operator new", "operator new(unsigned long)", true},
      {"operator new", "operator new[](unsigned long)", false},
      {"operator bool", "A::operator bool() const", true},
      {"f", "void (anonymous namespace)::f<int>(int)", true},
      {"A::f", "A::f[abi:cxx11]()", true},
      {"f", "decltype (({parm#1})>(0)) f<int>(int)", true},
      {"f", "virtual thunk to A::f()", false},
      {"[incomplete]", "[incomplete]", true},
      {"[incomplete]", "i", false},
      {"*fib*", "JS:*fib /app/a.js:1:2", true},
      {"libc.so.6+0x*", "libc.so.6+0x12", true},
  };
  for (const auto& [pattern, name, matches] : cases) {
    CAPTURE(pattern, name);
    CHECK(PatternMatches(pattern, name) == matches);
  }
  CHECK(NamePattern("_Z1fi").Matches("f(int) [clone .cold]", "_Z1fi.cold"));
}

TEST_CASE("a list is split only at commas outside names") {
  CHECK(SplitNameList("a, m<a, b>::f(x, y),operator<,operator,(A),, operator>>,z") ==
        Names{"a", "m<a, b>::f(x, y)", "operator<", "operator,(A)", "operator>>", "z"});
}

TEST_CASE("near names are misspellings first, then longer names") {
  NearNames near("slove");
  for (const char* name : {"main", "slove_all", "ns::solve(int)", "ns::solve(long)", "SLOVE"}) {
    near.Consider(name);
  }
  CHECK(near.Suggestion() == "did you mean SLOVE, ns::solve or slove_all?");
  CHECK(NearNames("x").Suggestion().empty());
}

}  // namespace
}  // namespace sampler::base
