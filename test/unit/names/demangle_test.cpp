#include "elf/demangle.h"

#include <vector>

#include "support/catch.h"

namespace sampler::elf {
namespace {

constexpr const char* kRustMethod =
    "_ZN44_$LT$demo..Lexer$u20$as$u20$demo..Source$GT$4next17h3f9c1d27b08e54a6E";
constexpr const char* kRustGeneric = "_RINvNtCs7qp2U7fqm6G_4demo6parser8tokenizemEB4_";

TEST_CASE("Symbols become the names that their authors wrote") {
  const auto [symbol, name] = GENERATE(table<std::string, std::string>({
      {"_ZN2ns5Cache3getEi", "ns::Cache::get(int)"},
      {"_Z5solvev.cold", "solve() [clone .cold]"},
      {"_Z5solvev@plt", "solve()@plt"},
      {"_ZNK1AssERKS_", "A::operator<=>(A const&) const"},
      {"_Z1fDu", "f(char8_t)"},
      {"_Z5solveZ9", "solve(...)"},
      {kRustMethod, "<demo::Lexer as demo::Source>::next"},
      {"_ZN4demo4main17h3f9c1d27b08e54a6E.llvm.123456", "demo::main"},
      {kRustGeneric, "demo::parser::tokenize::<u32>"},
      {"__solver_MOD_relax.constprop.0", "solver::relax.constprop.0"},
  }));
  CHECK(Demangle(symbol) == name);
}

TEST_CASE("A template with declared parameters has its name, however old the demangler") {
  CHECK_THAT(Demangle("_Z1hITnDaLi3EEiv"), test::HasText("h<"));
  CHECK_THAT(Demangle("_ZN1AIiE3getITkSt8integraliEEvv"), test::HasText("A<int>::get<"));
}

TEST_CASE("What only looks mangled stays as it is") {
  const std::string symbol =
      GENERATE("f", "_Z", "_Reset", "_R", "__MOD_f", "__GI_MOD_f", "__a_MOD_", "");
  CHECK(Demangle(symbol) == symbol);
}

TEST_CASE("No depth of nesting overflows the stack") {
  for (const std::string nesting : {"P", "J", "1aI", "Z", "Xsp", "PF", "Dtng", "A_"}) {
    for (const std::size_t length : {kLongestSymbol, 100 * kLongestSymbol}) {
      std::string symbol = "_Z1fI";
      while (symbol.size() + nesting.size() <= length) symbol += nesting;
      CHECK(Demangle(symbol) == symbol);
    }
  }
}

TEST_CASE("Shared code names one of its other functions") {
  using Symbols = std::vector<std::string>;
  CHECK(NameOfSharedCode("f", Symbols{"g"}) == "f [or g]");
  CHECK(NameOfSharedCode("_Z1fi", Symbols{"_ZN1A1gEv", "h"}) == "f(int) [or A::g and more]");
  CHECK(NameOfSharedCode("_Z1fi", Symbols{"_Z1fj"}) == "f(int) [or a namesake]");
}

TEST_CASE("A pattern may use the author's spelling or that of other tools") {
  const auto [pattern, symbol, matches] = GENERATE(table<std::string, std::string, bool>({
      {"next", kRustMethod, true},
      {"Lexer::next", kRustMethod, true},
      {"<demo::Lexer as demo::Source>::next", kRustMethod, true},
      {"<demo::Lexer as demo::Sink>::next", kRustMethod, false},
      {"next::h3f9c*", kRustMethod, true},
      {"parser::tokenize", kRustGeneric, true},
      {"tokenize::<u32>", kRustGeneric, true},
      {"tokenize::<u64>", kRustGeneric, false},
      {"_R*tokenize*", kRustGeneric, true},
      {"*_MOD_relax", "__solver_MOD_relax", true},
      {"solve", "_Z5solvev@plt", false},
      {"solve@plt", "_Z5solvev@plt", true},
  }));
  CAPTURE(pattern, symbol);
  CHECK(MatchesSymbol(base::NamePattern(pattern), Demangle(symbol), symbol) == matches);
}

}  // namespace
}  // namespace sampler::elf
