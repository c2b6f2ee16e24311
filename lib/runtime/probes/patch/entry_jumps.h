// Leads functions' entries to their trampolines.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/code_survey.h"
#include "runtime/probes/patch/moved_code.h"

namespace sampler::runtime {

struct Detour {
  Address entry = 0;
  std::size_t free_bytes = 0;
  Address trampoline = 0;
  bool connected = false;
};

// Takes all of a module's detours, sorted by entry, since they may compete for padding. Returns the
// changes to the module, in the order in which to make them.
std::vector<CodeBuffer> ConnectDetours(std::span<Detour> detours, const ModuleCode& module,
                                       const CodeSurvey& survey, std::vector<MovedCode>& origins);

}  // namespace sampler::runtime
