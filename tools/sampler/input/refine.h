// Last step of the input: symbols and filters, with their flags.
#pragma once

#include <optional>
#include <string>

#include "analysis/filter/filter.h"
#include "analysis/profile/status.h"
#include "cli/flags.h"
#include "input/symbol_flags.h"

namespace sampler {

struct Input;

// What a command needs to know about the code. What the profile lacks is read from the binaries.
struct CodeNeeds {
  CodeDetail detail = CodeDetail::kNames;

  // Whether inlined frames count as functions, unless --inline or --no-inline says otherwise. If
  // not, a function's time is the same before and after `sampler symbolize`.
  bool inlined_frames = false;

  // The view compares them with the slow ones, so it gets --slower-than instead of its result.
  bool typical_calls = false;
};

inline constexpr CodeNeeds kSourceWithInlining{.detail = CodeDetail::kSource,
                                               .inlined_frames = true};

class Refinement {
 public:
  void Declare(Flags& flags);

  // Whether --state or --slower-than asks for time that the CPU clock doesn't count.
  bool SelectsWaiting() const;

  // Finds the mistakes that show without a profile, before a program is run for one.
  absl::Status Check() const { return ParseFilters().status(); }

  // Changes input.profile, and says in input.notes and input.summary what it did.
  absl::Status Apply(Input& input, CodeNeeds needs) const;

  // Those that change the figures, each with its value, but for --inline.
  std::vector<std::vector<std::string>> TypedFlags() const;

  const SymbolFlags& symbols() const { return symbols_; }

 private:
  absl::StatusOr<Filters> ParseFilters() const;

  Filters filters_;
  std::optional<std::string> from_;
  std::optional<std::string> to_;
  std::vector<std::string> path_end_;
  bool inline_ = false;
  bool no_inline_ = false;
  SymbolFlags symbols_;
};

}  // namespace sampler
