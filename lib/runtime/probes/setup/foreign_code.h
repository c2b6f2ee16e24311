// Knows the languages whose code keeps conventions of its own, which a probe would break.
#pragma once

#include <string_view>
#include <vector>

namespace sampler::runtime {

struct ForeignCode {
  std::string_view marker;     // A glob for a symbol that gives the language away.
  std::string_view functions;  // A glob for the symbols of its functions.
  const char* reason;
  bool may_be_counted;
};

// Those of one module.
class ForeignLanguages {
 public:
  // Must see all of the module's symbols first.
  void Consider(std::string_view symbol);

  // Null for an ordinary function. One without a symbol may be of any language in the module.
  const ForeignCode* Of(std::string_view symbol) const;

 private:
  std::vector<const ForeignCode*> seen_;  // In the order of their table.
};

}  // namespace sampler::runtime
