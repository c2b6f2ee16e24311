// Decides which of a function's first instructions move, and how many bytes that frees for a jump.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/probes/patch/code_survey.h"
#include "runtime/probes/patch/decoder.h"
#include "runtime/probes/patch/refusal.h"

namespace sampler::runtime {

struct EntryPlan {
  std::vector<Instruction> moved;     // Empty if the function can't be patched at all.
  std::size_t free_bytes = 0;         // At most a jump's length.
  Refusal obstacle = Refusal::kNone;  // Why there are no more.
};

// A moved call pushes its return address by hand, which a shadow stack takes for an attack.
enum class Calls : bool { kMustStay, kMayMove };

// `function` reaches up to the next one.
EntryPlan PlanEntry(AddressRange function, const CodeSurvey& survey, Calls calls);

}  // namespace sampler::runtime
