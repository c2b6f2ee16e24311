// Rewrites instructions so that they do the same at another address.
#pragma once

#include <span>
#include <vector>

#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/decoder.h"
#include "runtime/probes/patch/moved_code.h"

namespace sampler::runtime {

// No fewer bytes than Relocate adds.
std::size_t RelocatedSizeBound(std::span<const Instruction> instructions);

// Adds the consecutive `instructions` to `code`, then a jump to what followed them, and notes in
// `origins` what each part stands for. Only the last may be a call.
void Relocate(std::span<const Instruction> instructions, CodeBuffer& code,
              std::vector<MovedCode>& origins);

}  // namespace sampler::runtime
