// What each aarch64 instruction does to a CodeFollower's path.
#include <cstring>

#include "runtime/arch/aarch64/instruction_at.h"
#include "runtime/arch/aarch64/stack_use.h"
#include "runtime/arch/code_follower.h"

namespace sampler::runtime {
namespace {

// Into rd, where number 31 is no register. A comparison's few false finds only cost caution.
bool ComputesGeneralRegister(A64 instruction) {
  return instruction.Matches(0x1c000000, 0x10000000) || instruction.Matches(0x0e000000, 0x0a000000);
}

}  // namespace

struct CodeFollower::Interpreter {
  CodeFollower& follower;

  void Transfer(const MemoryAccess& access, unsigned name, const Expression& place) {
    if (!access.is_general || name == kSp) return;  // Here that number is the zero register.
    Expression& value = follower.path_.registers[name];
    if (access.loads) {
      value = access.is_of_words ? follower.Load(place) : Expression{};
    } else if (access.is_of_words && IsInFrame(place)) {
      follower.Save(place, value);
    }
  }

  // There is room for few stores, and only these bring back a register.
  static bool IsInFrame(const Expression& place) { return place.loads == 0 && place.base >= kFp; }

  void FollowAccess(A64 instruction, const MemoryAccess& access) {
    const Expression base = follower.path_.registers[instruction.rn()];
    const Expression place = base.Plus(access.indexing == MemoryAccess::kAfter ? 0 : access.offset);
    Transfer(access, instruction.rd(), place);
    if (access.is_pair) Transfer(access, instruction.Field(10, 5), place.Plus(kWordBytes));
    if (access.indexing != MemoryAccess::kOffset) {
      follower.Compute(Register{instruction.rn()}, access.offset);
    }
  }

  void FollowData(A64 instruction) {
    auto& registers = follower.path_.registers;
    const Register result{instruction.rd()};
    if (const std::optional<MemoryAccess> access = MemoryAccessOf(instruction)) {
      FollowAccess(instruction, *access);
    } else if (const std::optional<std::int64_t> addend = instruction.Addend()) {
      registers[result] = registers[instruction.rn()].Plus(*addend);
    } else if (instruction.IsMove() && result != kSp && instruction.rm() != kSp) {
      registers[result] = registers[instruction.rm()];
    } else if (MayComputeSp(instruction) ||
               (result != kSp && ComputesGeneralRegister(instruction))) {
      follower.Compute(result, std::nullopt);
    }
  }

  Outcome FollowControl(A64 instruction) {
    Path& path = follower.path_;
    if (instruction.IsTrap()) return Outcome::kEnds;
    if (instruction.IsBl() || instruction.IsBlr()) {
      path.registers[kLr] = {};
      return follower.limits_.passes_calls ? Outcome::kGoesOn : Outcome::kEnds;
    }
    if (const std::optional<Address> target = instruction.Target()) {
      return follower.Branch(*target, !instruction.IsB());
    }
    if (instruction.IsRet()) {
      const bool names_register = instruction.Field(11, 1) == 0;
      if (names_register) path.registers[kLr] = path.registers[instruction.rn()];
      return Outcome::kReturns;
    }
    if (!instruction.IsBr()) return Outcome::kGoesOn;
    if (instruction.rn() == kX17) return Outcome::kReturns;  // As in a PLT.
    // Either a tail call, or a switch, one of whose cases comes next.
    path.is_sure = false;
    return follower.Branch(path.pc, true) == Outcome::kGoesOn ? Outcome::kReturns : Outcome::kEnds;
  }
};

CodeFollower::Outcome CodeFollower::Step() {
  const std::span<const std::uint8_t> bytes = code_.At(path_.pc);
  std::uint32_t word = 0;
  if (bytes.size() < sizeof word) return Outcome::kEnds;
  std::memcpy(&word, bytes.data(), sizeof word);
  const A64 instruction(word, path_.pc);
  path_.pc += A64::kBytes;
  Interpreter interpreter{*this};
  interpreter.FollowData(instruction);
  return interpreter.FollowControl(instruction);
}

}  // namespace sampler::runtime
