// What each x86-64 instruction does to a CodeFollower's path.
#include "runtime/arch/code_follower.h"
#include "runtime/arch/x86_64/raw_instruction.h"

namespace sampler::runtime {
namespace {

// "Operand" is ModRM's register or memory.
enum Opcode : unsigned {
  kAddToOperand = 0x01,
  kAddOperand = 0x03,
  kAddToRax = 0x05,
  kAndIntoOperand = 0x21,
  kAndOperand = 0x23,
  kSubtractFromOperand = 0x29,
  kSubtractOperand = 0x2b,
  kSubtractFromRax = 0x2d,
  kFirstPush = 0x50,
  kFirstPop = 0x58,
  kPushLong = 0x68,
  kPushSmall = 0x6a,
  kFirstShortBranch = 0x70,
  kComputeWithLong = 0x81,
  kComputeWithSmall = 0x83,
  kMoveToOperand = 0x89,
  kMoveOperand = 0x8b,
  kLoadAddress = 0x8d,
  kPopToOperand = 0x8f,
  kPushFlags = 0x9c,
  kPopFlags = 0x9d,
  kReturnAndPop = 0xc2,
  kReturn = 0xc3,
  kLeave = 0xc9,
  kBreakpoint = 0xcc,
  kFirstLoop = 0xe0,
  kCall = 0xe8,
  kLongJump = 0xe9,
  kShortJump = 0xeb,
  kHalt = 0xf4,
  kIndirect = 0xff,
  kUndefined = RawInstruction::kTwoBytes + 0x0b,
  kFirstLongBranch = RawInstruction::kTwoBytes + 0x80,
};
enum ComputeExtension : unsigned { kAdd = 0, kSubtract = 5, kCompare = 7 };
enum IndirectExtension : unsigned { kIndirectCall = 2, kIndirectJump = 4, kIndirectPush = 6 };

constexpr unsigned kConditions = 16;
constexpr unsigned kLoopKinds = 4;
constexpr unsigned kRegistersInOpcode = 8;
constexpr std::int64_t kWord = kWordBytes;

bool IsIndirect(const RawInstruction& instruction, IndirectExtension extension) {
  return instruction.opcode == kIndirect && instruction.extension == extension;
}

}  // namespace

struct CodeFollower::Interpreter {
  CodeFollower& follower;

  Outcome FollowControl(const RawInstruction& instruction);
  void FollowStack(const RawInstruction& instruction);
  void FollowData(const RawInstruction& instruction);
  Expression Pop();
};

CodeFollower::Outcome CodeFollower::Step() {
  const std::optional<RawInstruction> instruction = SplitInstruction(code_.At(path_.pc));
  if (!instruction) return Outcome::kEnds;
  path_.pc += instruction->length;
  Interpreter interpreter{*this};
  interpreter.FollowStack(*instruction);
  if (instruction->is_wide) interpreter.FollowData(*instruction);
  return interpreter.FollowControl(*instruction);
}

CodeFollower::Outcome CodeFollower::Interpreter::FollowControl(const RawInstruction& instruction) {
  const unsigned opcode = instruction.opcode;
  const Address target = follower.path_.pc + instruction.immediate;
  if (opcode == kReturn || opcode == kReturnAndPop) return Outcome::kReturns;
  if (opcode == kBreakpoint || opcode == kHalt || opcode == kUndefined) return Outcome::kEnds;
  if (opcode == kLongJump || opcode == kShortJump) return follower.Branch(target, false);
  if (opcode - kFirstShortBranch < kConditions || opcode - kFirstLongBranch < kConditions ||
      opcode - kFirstLoop < kLoopKinds) {
    return follower.Branch(target, true);
  }
  if (opcode == kCall || IsIndirect(instruction, kIndirectCall)) {
    follower.path_.sp_at_call = follower.path_.registers[kSp];
    return follower.limits_.passes_calls ? Outcome::kGoesOn : Outcome::kEnds;
  }
  if (!IsIndirect(instruction, kIndirectJump)) return Outcome::kGoesOn;
  if (instruction.operand == RawInstruction::kNearCode) return Outcome::kReturns;  // A tail call.
  // Either a tail call, or a switch, one of whose cases comes next.
  follower.path_.is_sure = false;
  return follower.Branch(follower.path_.pc, true) == Outcome::kGoesOn ? Outcome::kReturns
                                                                      : Outcome::kEnds;
}

void CodeFollower::Interpreter::FollowStack(const RawInstruction& instruction) {
  const unsigned opcode = instruction.opcode;
  auto& registers = follower.path_.registers;
  if (opcode - kFirstPush < kRegistersInOpcode) {
    follower.Save(registers[kSp].Plus(-kWord), registers[instruction.reg]);
    follower.Compute(kSp, -kWord);
  } else if (opcode - kFirstPop < kRegistersInOpcode) {
    registers[instruction.reg] = Pop();
  } else if (opcode == kPushLong || opcode == kPushSmall || opcode == kPushFlags ||
             IsIndirect(instruction, kIndirectPush)) {
    follower.Compute(kSp, -kWord);
  } else if (opcode == kPopFlags || opcode == kPopToOperand) {
    Pop();
  } else if (opcode == kLeave) {
    registers[kSp] = registers[kFp];
    registers[kFp] = Pop();
  }
}

void CodeFollower::Interpreter::FollowData(const RawInstruction& instruction) {
  auto& registers = follower.path_.registers;
  const bool is_register = instruction.operand == RawInstruction::kRegister;
  const Expression place = instruction.operand == RawInstruction::kBasePlusOffset
                               ? registers[instruction.base].Plus(instruction.offset)
                               : Expression{};
  const std::int64_t immediate = instruction.immediate;
  switch (instruction.opcode) {
    case kMoveToOperand:
      if (!is_register) return follower.Save(place, registers[instruction.reg]);
      registers[instruction.base] = registers[instruction.reg];
      return;
    case kMoveOperand:
      registers[instruction.reg] = is_register ? registers[instruction.base] : follower.Load(place);
      return;
    case kLoadAddress:
      registers[instruction.reg] = place;
      return;
    case kAddToRax:
      return follower.Compute(kRax, immediate);
    case kSubtractFromRax:
      return follower.Compute(kRax, -immediate);
    case kComputeWithLong:
    case kComputeWithSmall:
      if (!is_register || instruction.extension == kCompare) return;
      if (instruction.extension == kAdd) return follower.Compute(instruction.base, immediate);
      if (instruction.extension == kSubtract) return follower.Compute(instruction.base, -immediate);
      return follower.Compute(instruction.base, std::nullopt);
    case kAddToOperand:
    case kAndIntoOperand:
    case kSubtractFromOperand:
      if (is_register) follower.Compute(instruction.base, std::nullopt);
      return;
    case kAddOperand:
    case kAndOperand:
    case kSubtractOperand:
      return follower.Compute(instruction.reg, std::nullopt);
    default:
      return;
  }
}

Expression CodeFollower::Interpreter::Pop() {
  const Expression value = follower.Load(follower.path_.registers[kSp]);
  follower.Compute(kSp, kWord);
  return value;
}

}  // namespace sampler::runtime
