#include "runtime/probes/patch/decoder.h"

#include "runtime/probes/patch/aarch64/assembly.h"

namespace sampler::runtime {
namespace {

Flow FlowOf(A64 instruction) {
  const bool is_always = instruction.IsBCond() && instruction.Field(1, 3) == 7;
  if (instruction.word() == A64::kNop || instruction.word() == 0) return Flow::kFiller;
  if (instruction.IsRet() || instruction.IsTrap()) return Flow::kStop;
  if (instruction.IsB() || is_always) return Flow::kJump;
  if (instruction.IsConditional()) return Flow::kConditionalJump;
  if (instruction.IsBr()) return Flow::kIndirectJump;
  if (instruction.IsBl()) return Flow::kCall;
  return instruction.IsBlr() ? Flow::kIndirectCall : Flow::kNext;
}

bool EndsEpilogue(A64 instruction) {
  const bool uses_sp = instruction.rn() == kSp;
  const bool loads_and_moves =
      instruction.Matches(0x3bc00000, 0x28c00000) || instruction.Matches(0x3b600c00, 0x38400400);
  return (uses_sp && (loads_and_moves || instruction.Addend() > 0)) ||
         instruction.word() == A64::kAutiasp || instruction.word() == A64::kAutibsp;
}

}  // namespace

const char* LoadDecoder() { return nullptr; }

std::optional<Instruction> Decode(Address address, Address limit) {
  if (address % A64::kBytes != 0 || address + A64::kBytes > limit) return std::nullopt;
  const A64 bits = ReadA64(address);
  Instruction instruction{
      .address = address,
      .target = bits.Target().value_or(0),
      .operand = bits.IsAdr() ? bits.NamedAddress().value_or(0) : 0,
      .length = A64::kBytes,
      .flow = FlowOf(bits),
      .pops = EndsEpilogue(bits),
      .jumps_through_pointer = bits.IsBr() && (bits.rn() == kX16 || bits.rn() == kX17)};
  // A trap may be a debugger's. A call would return to the copy, and so would a system call that
  // starts a thread. A literal is loaded through its own register, which must be a general one.
  const bool loads_into_general =
      bits.Field(26, 1) == 0 && bits.Field(30, 2) != 3 && bits.rd() != kSp;
  instruction.movable = !bits.IsTrap() && !instruction.calls() && bits.word() != A64::kSvc &&
                        (!bits.IsLiteralLoad() || loads_into_general);
  return instruction;
}

}  // namespace sampler::runtime
