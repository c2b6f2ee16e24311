#include "input_refine.h"

#include "input.h"

namespace sampler {

void Refinement::Declare(Flags& /*flags*/) {}

absl::Status Refinement::Apply(Input& /*input*/) const { return absl::OkStatus(); }

}  // namespace sampler
