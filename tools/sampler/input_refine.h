// Last step of the input: symbols and filters, with their flags.
#pragma once

#include "analysis/profile/status.h"
#include "cli/flags.h"

namespace sampler {

struct Input;

class Refinement {
 public:
  void Declare(Flags& flags);

  // Changes input.profile, and says in input.notes and input.summary what it did.
  absl::Status Apply(Input& input) const;
};

}  // namespace sampler
