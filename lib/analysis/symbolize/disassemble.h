// The instructions of a function, from the binary that ran.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"
#include "analysis/symbolize/symbolize.h"

namespace sampler {

struct Instruction {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::string text;          // As objdump and gdb show it: in AT&T syntax for x86-64.
  std::uint64_t target = 0;  // Of a direct call or jump.
  std::string function;      // The one that holds it, which is not an inlined one.
  std::string file;          // Of the innermost inlined code. Empty if unknown.
  int line = 0;
};

// The code of each function of `module` that holds one of the `locations`, in order of address.
// A function without unwind tables ends with the last of them.
absl::StatusOr<std::vector<Instruction>> Disassemble(Symbolizer& symbolizer, const Profile& profile,
                                                     Ref<Module> module,
                                                     const std::vector<Index>& locations);

}  // namespace sampler
