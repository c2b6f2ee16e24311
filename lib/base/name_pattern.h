// Function names as people type them, for the command's filters and for the runtime's probes.
//
//   for (const std::string& text : SplitNameList("parse, ns::Cache::*")) {
//     const NamePattern pattern(text);
//     NearNames near(text);
//     for (const Symbol& symbol : symbols) {
//       if (!pattern.Matches(symbol.demangled, symbol.mangled)) near.Consider(symbol.demangled);
//     }
//   }
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/function_name.h"

namespace sampler::base {

// Matches all of `text` against a pattern with `*`, `?`, `[a-z]`, `[!a-z]` and `\` as in a shell.
bool MatchesGlob(std::string_view glob, std::string_view text);

// A pattern says as much of a name as it likes, and what it leaves out can be anything. These all
// match "int ns::Cache<int, long>::get(char*) const [clone .isra.0]":
//
//   get    Cache::get    ::ns::Cache::get    Cache<int,long>::get    get(char *)    ns::*    g?t
//
// So a wildcard never matches inside template or function arguments, unless the pattern has such
// brackets too, as in "get(*char*)". The stars of "operator*" and "char*" are no wildcards.
class NamePattern {
 public:
  explicit NamePattern(std::string_view text);

  // `symbol` is the mangled name, if there is one; it matches when given in full or by a glob that
  // starts with "_Z".
  bool Matches(std::string_view name, std::string_view symbol = {}) const;

  const std::string& text() const { return text_; }

 private:
  // Which optional pieces of a name are spelled out.
  struct Detail {
    bool scope_templates = false;
    bool templates = false;
    bool scope_arguments = false;
    bool arguments = false;
    bool qualifiers = false;
    bool clone = false;
  };

  std::string Spell(const FunctionName& name, std::size_t first_part) const;

  std::string text_;
  Detail detail_;
  bool from_global_scope_ = false;
  std::string glob_;
  std::string required_word_;  // Rules out most names before they are parsed.
};

// Collects the few names that someone who typed `wanted` most likely meant.
class NearNames {
 public:
  explicit NearNames(std::string_view wanted);

  void Consider(std::string_view name);

  // Nearest first, as patterns that match the names considered. Empty if none came close.
  std::vector<std::string> Best() const;

  // "did you mean a, b or c?", or nothing.
  std::string Suggestion() const;

 private:
  std::string wanted_;
  std::vector<std::pair<std::size_t, std::string>> best_;  // Sorted by distance.
};

}  // namespace sampler::base
