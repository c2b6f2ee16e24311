#include "elf/demangle.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "base/function_name.h"

// libiberty's. Not every package of it has the header.
extern "C" {
using DemangledPiece = void (*)(const char* text, std::size_t length, void* state);
int cplus_demangle_v3_callback(const char* symbol, int options, DemangledPiece add, void* state);
int rust_demangle_callback(const char* symbol, int options, DemangledPiece add, void* state);
}

namespace sampler::elf {
namespace {

constexpr int kWithParameters = 1 << 0;
constexpr int kOfAnyLength = 1 << 18;

// A few back-references can stand for gigabytes.
constexpr std::size_t kLongestDemangled = std::size_t{256} << 10;

std::optional<std::string> RunDemangler(decltype(&rust_demangle_callback) demangler,
                                        const std::string& symbol, int options) {
  const auto add = [](const char* text, std::size_t length, void* state) {
    auto& name = *static_cast<std::string*>(state);
    if (name.size() < kLongestDemangled) name.append(text, length);
  };
  std::string name;
  if (demangler(symbol.c_str(), options, add, &name) == 0 || name.size() >= kLongestDemangled) {
    return std::nullopt;
  }
  return name;
}

// The older of Rust's two manglings is valid C++, and ends in "17h", sixteen digits and "E".
bool IsRust(std::string_view symbol) {
  constexpr std::string_view kHashStart = "17h";
  constexpr std::size_t kHashDigits = 16;
  if (symbol.starts_with("_R")) return true;
  const std::size_t hash = symbol.starts_with("_ZN") ? symbol.rfind(kHashStart) : symbol.npos;
  if (hash == symbol.npos) return false;
  return symbol.find('E', hash) == hash + kHashStart.size() + kHashDigits;
}

// Since Clang 17 and GCC 14, a function template's arguments may declare their parameters: "Tk"
// with a concept, "Tn" with a type. This reads the name up to those arguments.
std::optional<std::string> NameBeforeDeclaredParameters(const std::string& symbol) {
  constexpr int kMostTries = 32;
  std::size_t end = std::min(symbol.find("Tk"), symbol.find("Tn"));
  if (end == symbol.npos || symbol.starts_with("_ZZ")) return std::nullopt;
  const char* closing = symbol.starts_with("_ZN") ? "E" : "";
  for (int tries = 0; tries < kMostTries; ++tries) {
    // After a "Z", they would be those of another function, which a type is local to.
    end = symbol.find_last_of("IZ", end - 1);
    if (symbol[end] == 'Z') break;
    auto name =
        RunDemangler(cplus_demangle_v3_callback, symbol.substr(0, end) + closing, kOfAnyLength);
    if (name) return *name + (name->ends_with('<') ? " <...>" : "<...>");
  }
  return std::nullopt;
}

std::optional<std::string> DemangleCpp(const std::string& symbol) {
  // Without this check, a C function named "f" would become "float".
  if (!symbol.starts_with("_Z")) return std::nullopt;
  auto name = RunDemangler(cplus_demangle_v3_callback, symbol, kOfAnyLength | kWithParameters);
  if (name) return name;
  // What is too new for the demangler mostly stands after the name: types and constraints.
  name = RunDemangler(cplus_demangle_v3_callback, symbol, kOfAnyLength);
  if (!name) name = NameBeforeDeclaredParameters(symbol);
  if (name) *name += "(...)";
  return name;
}

// gfortran's "__solver_MOD_relax". It writes the author's names in lower case.
std::optional<std::string> DemangleFortran(std::string_view symbol) {
  constexpr std::string_view kStart = "__";
  constexpr std::string_view kSeparator = "_MOD_";
  const std::size_t separator = symbol.find(kSeparator, kStart.size() + 1);
  if (!symbol.starts_with(kStart) || separator == symbol.npos) return std::nullopt;
  const std::string module(symbol.substr(kStart.size(), separator - kStart.size()));
  const std::string procedure(symbol.substr(separator + kSeparator.size()));
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  if (procedure.empty() || std::ranges::any_of(module, is_upper)) return std::nullopt;
  return module + "::" + procedure;
}

}  // namespace

std::string Demangle(const std::string& symbol, std::size_t longest) {
  if (!symbol.starts_with('_') || symbol.size() > longest) return symbol;
  if (const std::size_t at = symbol.find('@'); at != symbol.npos) {
    return Demangle(symbol.substr(0, at), longest) + symbol.substr(at);
  }
  std::optional<std::string> name;
  if (IsRust(symbol)) name = RunDemangler(rust_demangle_callback, symbol, 0);
  if (!name) name = DemangleCpp(symbol);
  if (!name) name = DemangleFortran(symbol);
  return name.value_or(symbol);
}

std::string NameOfSharedCode(const std::string& symbol, std::span<const std::string> aliases,
                             std::size_t longest) {
  std::string name = Demangle(symbol, longest);
  if (aliases.empty()) return name;
  std::string other = base::PlainName(Demangle(aliases.front(), longest));
  if (other == base::PlainName(name)) other = "a namesake";
  return name + std::string(base::kBeforeAliases) + other +
         (aliases.size() > 1 ? " and more]" : "]");
}

bool MatchesSymbol(const base::NamePattern& pattern, const std::string& name,
                   const std::string& symbol) {
  if (pattern.Matches(name, symbol)) return true;
  if (symbol.empty() || symbol == name || symbol.size() > kLongestSymbol) return false;
  if (!symbol.starts_with("_Z")) return pattern.Matches(symbol);
  const bool differs = IsRust(symbol) || symbol.find('.') != symbol.npos;
  return differs && pattern.Matches(DemangleCpp(symbol).value_or(symbol));
}

}  // namespace sampler::elf
