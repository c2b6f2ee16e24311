#include "runtime/probes/patch/relocate.h"

#include <algorithm>

#include "runtime/probes/patch/x86_64/assembly.h"

namespace sampler::runtime {
namespace {

void AddInstructionCopy(const Instruction& instruction, CodeBuffer& code) {
  const Address copy = code.end();
  code.AddCopy(instruction.address, instruction.length);
  if (instruction.relative_operand_at != 0) {
    SetDisplacement(copy + instruction.relative_operand_at, code.end(), instruction.operand, code);
  }
}

// A call becomes a push of the original return address and a jump, so that no stack ever holds an
// address that the host's unwinder doesn't know.
void AddMovedCall(const Instruction& call, Address entry, CodeBuffer& code,
                  std::vector<MovedCode>& origins) {
  constexpr std::uint8_t kCallToJumpBits = 0x30;  // Turns the operation ff /2 into ff /4.
  code.Add({0xff, 0x35});                         // push return_address(%rip)
  AddDisplacement(code.end(), code);
  const Address jump = code.end();
  origins.back().end = jump;
  if (call.flow == Flow::kCall) {
    AddJump(call.target, code);
  } else {
    AddInstructionCopy(call, code);
    code.At(jump + call.modrm_at) ^= kCallToJumpBits;
  }
  // The stack now looks as at the entry of any function.
  origins.push_back({jump, code.end(), call.flow == Flow::kCall ? call.target : entry});
  SetDisplacement(jump - sizeof(std::int32_t), jump, code.end(), code);
  code.AddValue(call.end());
}

}  // namespace

std::size_t RelocatedSizeBound(std::span<const Instruction> instructions) {
  constexpr std::size_t kJumpGrowth = 4;
  constexpr std::size_t kCallGrowth = 14;
  const std::size_t original = instructions.back().end() - instructions.front().address;
  return original + instructions.size() * kJumpGrowth + kCallGrowth + kJumpBytes;
}

void Relocate(std::span<const Instruction> instructions, CodeBuffer& code,
              std::vector<MovedCode>& origins) {
  struct Jump {
    Address end;
    Address target;
  };
  std::vector<Jump> jumps;
  std::vector<Address> copies;
  for (const Instruction& instruction : instructions) {
    copies.push_back(code.end());
    origins.push_back({code.end(), code.end(), instruction.address});
    if (instruction.calls()) {
      AddMovedCall(instruction, instructions.front().address, code, origins);
      continue;
    }
    if (instruction.flow == Flow::kJump) {
      AddJump(instruction.target, code);
    } else if (instruction.flow == Flow::kConditionalJump) {
      code.Add({kTwoByteOpcodeEscape});
      code.AddValue<std::uint8_t>(kConditionalJumpOpcode | instruction.condition);
      AddDisplacement(instruction.target, code);
    } else {
      AddInstructionCopy(instruction, code);
    }
    if (instruction.target != 0) jumps.push_back({code.end(), instruction.target});
    origins.back().end = code.end();
  }

  const Instruction& last = instructions.back();
  if (last.falls_through() && !last.calls()) {
    origins.push_back({code.end(), code.end() + kJumpBytes, last.end()});
    AddJump(last.end(), code);
  }

  // Jumps among the moved instructions stay among their copies.
  for (const Jump& jump : jumps) {
    const auto target = std::partition_point(
        instructions.begin(), instructions.end(),
        [&](const Instruction& instruction) { return instruction.address < jump.target; });
    if (target == instructions.end() || target->address != jump.target) continue;
    SetDisplacement(jump.end - sizeof(std::int32_t), jump.end,
                    copies[target - instructions.begin()], code);
  }
}

}  // namespace sampler::runtime
