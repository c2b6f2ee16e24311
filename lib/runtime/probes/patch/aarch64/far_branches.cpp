#include "runtime/probes/patch/far_branches.h"

#include "runtime/probes/patch/aarch64/assembly.h"

namespace sampler::runtime {

void FindFarBranches(AddressRange code, const FarBranchVisitor& visit) {
  for (Address address = code.start; address + A64::kBytes <= code.end; address += A64::kBytes) {
    const A64 instruction = ReadA64(address);
    if (const std::optional<Address> target = instruction.Target()) {
      const FarBranch jump = instruction.IsB() ? FarBranch::kJump : FarBranch::kConditionalJump;
      visit(instruction.IsBl() ? FarBranch::kCall : jump, address, *target);
    }
  }
}

}  // namespace sampler::runtime
