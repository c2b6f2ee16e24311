#include "runtime/arch/code_follower.h"

#include <algorithm>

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

Expression Expression::Plus(std::int64_t bytes) const {
  Expression sum = *this;
  const bool overflows = __builtin_add_overflow(offsets[loads], bytes, &sum.offsets[loads]);
  return overflows ? Expression{} : sum;
}

Expression Expression::Loaded() const {
  if (loads + 1U == offsets.size()) return {};
  return {base, static_cast<std::uint8_t>(loads + 1), offsets};
}

std::optional<std::int64_t> Expression::DistanceFrom(const Expression& other) const {
  const std::int64_t distance = std::int64_t{offsets[loads]} - other.offsets[other.loads];
  if (base == kUnknown || other.Plus(distance) != *this) return std::nullopt;
  return distance;
}

std::optional<RawInstruction> CodeReader::At(Address address) {
  if (!range_.Contains(address) || range_.end - address < kLongestInstruction) {
    range_ = {address, address + SafeCopy(bytes_.data(), address, bytes_.size())};
  }
  return SplitInstruction({&bytes_[address - range_.start], range_.end - address});
}

CodeFollower::CodeFollower(CodeReader& code, Address start, Limits limits)
    : code_(code), limits_(limits) {
  path_.pc = start;
  for (std::uint8_t name = 0; name < kPc; ++name) path_.registers[name].base = name;
}

std::optional<FrameLayout> CodeFollower::NextReturn() {
  while (limits_.instructions-- > 0 && (!path_has_ended_ || TakeOtherPath())) {
    const Outcome outcome = Step();
    path_has_ended_ = outcome != Outcome::kGoesOn;
    if (outcome != Outcome::kReturns) continue;
    if (const std::optional<FrameLayout> layout = LayoutAtReturn()) return layout;
  }
  return std::nullopt;
}

std::optional<FrameLayout> CodeFollower::FrameAt(Address goal) {
  while (path_.pc != goal) {
    const bool has_ended = Step() != Outcome::kGoesOn || !path_.is_sure;
    if (limits_.instructions-- <= 0 || (has_ended && !TakeOtherPath())) return std::nullopt;
  }
  const Expression top = Expression{kSp}.Plus(kWord);
  const std::optional<std::int64_t> bytes = top.DistanceFrom(path_.registers[kSp]);
  if (!bytes) return std::nullopt;
  FrameLayout layout{.top = Expression{kSp}.Plus(*bytes)};
  for (const Store& store : std::span(stores_).first(path_.stores)) {
    if (store.value != Expression{kFp}) continue;
    layout.saved_fp_bytes = top.DistanceFrom(store.place).value_or(0);
    break;
  }
  return layout;
}

bool CodeFollower::TakeOtherPath() {
  if (other_count_ == 0) return false;
  --other_count_;
  path_ = other_paths_[newest_other_-- % other_paths_.size()];
  return true;
}

CodeFollower::Outcome CodeFollower::Step() {
  const std::optional<RawInstruction> instruction = code_.At(path_.pc);
  if (!instruction) return Outcome::kEnds;
  path_.pc += instruction->length;
  FollowStack(*instruction);
  if (instruction->is_wide) FollowData(*instruction);
  return FollowControl(*instruction);
}

// The way that leads further down comes first: it skips most, and leaves loops.
CodeFollower::Outcome CodeFollower::Branch(Address target, bool is_conditional) {
  auto seen = branches_seen_[path_.pc % branches_seen_.size()];
  if (seen) return Outcome::kEnds;
  seen = true;
  if (is_conditional) {
    Path& other = other_paths_[++newest_other_ % other_paths_.size()] = path_;
    other_count_ = std::min(other_count_ + 1, other_paths_.size());
    other.pc = std::min(target, path_.pc);
    target = std::max(target, path_.pc);
  }
  path_.pc = target;
  return Outcome::kGoesOn;
}

CodeFollower::Outcome CodeFollower::FollowControl(const RawInstruction& instruction) {
  const unsigned opcode = instruction.opcode;
  const Address target = path_.pc + instruction.immediate;
  if (opcode == kReturn || opcode == kReturnAndPop) return Outcome::kReturns;
  if (opcode == kBreakpoint || opcode == kHalt || opcode == kUndefined) return Outcome::kEnds;
  if (opcode == kLongJump || opcode == kShortJump) return Branch(target, false);
  if (opcode - kFirstShortBranch < kConditions || opcode - kFirstLongBranch < kConditions ||
      opcode - kFirstLoop < kLoopKinds) {
    return Branch(target, true);
  }
  if (opcode == kCall || IsIndirect(instruction, kIndirectCall)) {
    path_.sp_at_call = path_.registers[kSp];
    return limits_.passes_calls ? Outcome::kGoesOn : Outcome::kEnds;
  }
  if (!IsIndirect(instruction, kIndirectJump)) return Outcome::kGoesOn;
  if (instruction.operand == RawInstruction::kNearCode) return Outcome::kReturns;  // A tail call.
  // Either a tail call, or a switch, one of whose cases comes next.
  path_.is_sure = false;
  return Branch(path_.pc, true) == Outcome::kGoesOn ? Outcome::kReturns : Outcome::kEnds;
}

void CodeFollower::FollowStack(const RawInstruction& instruction) {
  const unsigned opcode = instruction.opcode;
  auto& registers = path_.registers;
  if (opcode - kFirstPush < kRegistersInOpcode) {
    Save(registers[kSp].Plus(-kWord), registers[instruction.reg]);
    Compute(kSp, -kWord);
  } else if (opcode - kFirstPop < kRegistersInOpcode) {
    registers[instruction.reg] = Pop();
  } else if (opcode == kPushLong || opcode == kPushSmall || opcode == kPushFlags ||
             IsIndirect(instruction, kIndirectPush)) {
    Compute(kSp, -kWord);
  } else if (opcode == kPopFlags || opcode == kPopToOperand) {
    Pop();
  } else if (opcode == kLeave) {
    registers[kSp] = registers[kFp];
    registers[kFp] = Pop();
  }
}

void CodeFollower::FollowData(const RawInstruction& instruction) {
  auto& registers = path_.registers;
  const bool is_register = instruction.operand == RawInstruction::kRegister;
  const Expression place = instruction.operand == RawInstruction::kBasePlusOffset
                               ? registers[instruction.base].Plus(instruction.offset)
                               : Expression{};
  const std::int64_t immediate = instruction.immediate;
  switch (instruction.opcode) {
    case kMoveToOperand:
      if (!is_register) return Save(place, registers[instruction.reg]);
      registers[instruction.base] = registers[instruction.reg];
      return;
    case kMoveOperand:
      registers[instruction.reg] = is_register ? registers[instruction.base] : Load(place);
      return;
    case kLoadAddress:
      registers[instruction.reg] = place;
      return;
    case kAddToRax:
      return Compute(kRax, immediate);
    case kSubtractFromRax:
      return Compute(kRax, -immediate);
    case kComputeWithLong:
    case kComputeWithSmall:
      if (!is_register || instruction.extension == kCompare) return;
      if (instruction.extension == kAdd) return Compute(instruction.base, immediate);
      if (instruction.extension == kSubtract) return Compute(instruction.base, -immediate);
      return Compute(instruction.base, std::nullopt);
    case kAddToOperand:
    case kAndIntoOperand:
    case kSubtractFromOperand:
      if (is_register) Compute(instruction.base, std::nullopt);
      return;
    case kAddOperand:
    case kAndOperand:
    case kSubtractOperand:
      return Compute(instruction.reg, std::nullopt);
    default:
      return;
  }
}

void CodeFollower::Compute(Register name, std::optional<std::int64_t> addend) {
  Expression& value = path_.registers[name];
  if (addend) {
    value = value.Plus(*addend);
  } else if (name == kSp && next_base_ != Expression::kUnknown) {
    value = {next_base_++};  // What is stored relative to it can still be found again.
  } else {
    value = {};
  }
}

Expression CodeFollower::Load(const Expression& place) const {
  for (std::size_t i = path_.stores; i-- > 0;) {
    if (stores_[i].place == place) return stores_[i].value;
  }
  return place.Loaded();
}

void CodeFollower::Save(const Expression& place, const Expression& value) {
  if (place.base == Expression::kUnknown || value.base == Expression::kUnknown) return;
  if (path_.stores < stores_.size()) stores_[path_.stores++] = {place, value};
}

Expression CodeFollower::Pop() {
  const Expression value = Load(path_.registers[kSp]);
  Compute(kSp, kWord);
  return value;
}

std::optional<FrameLayout> CodeFollower::LayoutAtReturn() const {
  const Expression& sp = path_.registers[kSp];
  // A return address that the path itself put there is a jump in disguise.
  if (sp.base >= kPc || Load(sp) != sp.Loaded()) return std::nullopt;
  FrameLayout layout{sp.Plus(kWord), 0, path_.is_sure};
  // Running on from a call that never returns, into the next function, ends one word off.
  if (layout.top.DistanceFrom(path_.sp_at_call).value_or(0) % kCallAlignment != 0)
    layout.is_sure = false;

  Expression fp = path_.registers[kFp];
  if (fp == Expression{kFp}) return layout;
  if (fp.loads == 0 || fp.offsets[fp.loads] != 0) return std::nullopt;
  --fp.loads;
  layout.saved_fp_bytes = layout.top.DistanceFrom(fp).value_or(0);
  if (layout.saved_fp_bytes <= kWord) return std::nullopt;
  return layout;
}

}  // namespace sampler::runtime
