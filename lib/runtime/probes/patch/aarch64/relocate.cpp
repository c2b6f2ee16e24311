#include "runtime/probes/patch/relocate.h"

#include "runtime/probes/patch/aarch64/assembly.h"

namespace sampler::runtime {
namespace {

// Of a constant of 48 bits, and a load through it.
constexpr std::size_t kLongestCopyBytes = 4 * A64::kBytes;

// A condition reaches little, so its opposite skips a jump.
void AddSkipUnless(A64 branch, CodeBuffer& code) {
  const std::uint32_t opposite = branch.word() ^ (branch.IsBCond() ? 1U : 1U << 24U);
  const Address skip = AddOpenBranch(opposite, code);
  SetTarget(skip, code.end() + A64::kBytes, code);
}

void AddInstructionCopy(A64 instruction, CodeBuffer& code) {
  const std::optional<Address> named = instruction.NamedAddress();
  if (!named) return code.AddValue(instruction.word());
  const unsigned result = instruction.rd();
  AddConstant(result, *named, code);
  if (!instruction.IsLiteralLoad()) return;
  constexpr std::array<std::uint32_t, 3> kLoads = {0xb9400000, 0xf9400000,
                                                   0xb9800000};  // ldr w, ldr x, ldrsw
  code.AddValue<std::uint32_t>(kLoads[instruction.Field(30, 2)] | result << 5U | result);
}

}  // namespace

std::size_t RelocatedSizeBound(std::span<const Instruction> instructions) {
  return instructions.size() * kLongestCopyBytes + kJumpBytes;
}

void Relocate(std::span<const Instruction> instructions, CodeBuffer& code,
              std::vector<MovedCode>& origins) {
  std::vector<std::pair<Address, Address>> jumps;  // Where each is, and its original target.
  std::vector<Address> copies;
  for (const Instruction& instruction : instructions) {
    copies.push_back(code.end());
    if (instruction.flow == Flow::kConditionalJump)
      AddSkipUnless(ReadA64(instruction.address), code);
    if (instruction.target != 0) {
      jumps.emplace_back(AddOpenBranch(kBranchOpcode, code), instruction.target);
    } else {
      AddInstructionCopy(ReadA64(instruction.address), code);
    }
    origins.push_back({copies.back(), code.end(), instruction.address});
  }

  const AddressRange moved{instructions.front().address, instructions.back().end()};
  if (instructions.back().falls_through()) {
    origins.push_back({code.end(), code.end() + kJumpBytes, moved.end});
    AddJump(moved.end, code);
  }
  // Jumps among the moved instructions stay among their copies.
  for (const auto& [jump, target] : jumps) {
    SetTarget(jump, moved.Contains(target) ? copies[(target - moved.start) / A64::kBytes] : target,
              code);
  }
}

}  // namespace sampler::runtime
