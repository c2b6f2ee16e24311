#include "runtime/probes/setup/foreign_code.h"

#include <algorithm>
#include <array>

#include "base/name_pattern.h"

namespace sampler::runtime {
namespace {

constexpr const char* kFiberReason = "OCaml 5 runs it on stacks too small for a probe";
constexpr const char* kHaskellReason = "Haskell code is entered by jumps, on a stack of its own";

// The first that fits decides.
constexpr std::array kForeignCode = {
    ForeignCode{"caml_call_realloc_stack", "caml*", kFiberReason, false},
    ForeignCode{"caml*frametable", "caml*", "OCaml's collector reads return addresses", true},
    ForeignCode{"stg_returnToStackTop", "*_info", kHaskellReason, false},
    ForeignCode{"stg_returnToStackTop", "[Ss]tg[A-Z_]*", kHaskellReason, false},
    ForeignCode{"Builtins_JSEntry", "Builtins_*", "V8 copies its builtins to other places", false},
};

}  // namespace

void ForeignLanguages::Consider(std::string_view symbol) {
  for (const ForeignCode& language : kForeignCode) {
    if (!base::MatchesGlob(language.marker, symbol)) continue;
    const auto place = std::lower_bound(seen_.begin(), seen_.end(), &language);
    if (place == seen_.end() || *place != &language) seen_.insert(place, &language);
  }
}

const ForeignCode* ForeignLanguages::Of(std::string_view symbol) const {
  for (const ForeignCode* language : seen_) {
    if (symbol.empty() || base::MatchesGlob(language->functions, symbol)) return language;
  }
  return nullptr;
}

}  // namespace sampler::runtime
