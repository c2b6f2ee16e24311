#include "runtime/arch/machine_code.h"

#include <algorithm>
#include <span>

#include "runtime/arch/aarch64/instruction_at.h"
#include "runtime/arch/aarch64/stack_use.h"
#include "runtime/arch/function_exits.h"

namespace sampler::runtime {
namespace {

// Visits the instructions from `start` on, as far as `words` holds them and they can be read.
template <typename Visit>
void ForEachInstruction(Address start, std::span<std::uint32_t> words, Visit visit) {
  const std::size_t count = SafeCopy(words.data(), start, words.size_bytes()) / A64::kBytes;
  for (std::size_t i = 0; i < count; ++i) visit(A64(words[i], start + i * A64::kBytes));
}

std::vector<std::uint32_t> RoomFor(AddressRange function) {
  constexpr std::size_t kMostInstructionsRead = 65536;
  return std::vector<std::uint32_t>(std::min(function.size() / A64::kBytes, kMostInstructionsRead));
}

A64 AfterLandingPad(Address code) {
  const A64 first = InstructionAt(code);
  return first.IsBti() ? InstructionAt(code + A64::kBytes) : first;
}

std::optional<Address> TargetOfStub(Address code) {
  const A64 first = AfterLandingPad(code);
  if (!first.IsAdrp() || first.rd() != kX16) return std::nullopt;
  const A64 second = InstructionAt(first.address() + A64::kBytes);
  if (const std::optional<Address> slot = first.PltSlot(second)) {
    return WithoutSignature(SafeRead<Address>(*slot).value_or(0));
  }
  if (!second.Addend() || !InstructionAt(second.address() + A64::kBytes).IsBr())
    return std::nullopt;
  return first.NamedAddress().value_or(0) + second.Addend().value_or(0);
}

}  // namespace

std::optional<CallSite> CallBefore(Address return_address) {
  const A64 call = InstructionAt(return_address - A64::kBytes);
  if (!call.IsBl() && !call.IsBlr()) return std::nullopt;
  return CallSite{call.Target()};
}

bool IsJumpThroughTable(Address code) { return TargetOfStub(code).has_value(); }

Address BeyondStubs(Address code) {
  const Address next = TargetOfStub(code).value_or(code);
  return TargetOfStub(next).value_or(next);  // A long branch may lead to a PLT.
}

bool LeadsTo(Address target, Address function) {
  constexpr std::size_t kBytesSearchedForTailCall = 256;
  const Address start = BeyondStubs(target);
  if (start == function) return true;
  const Exits exits = ReadExits({start, start + kBytesSearchedForTailCall});
  return std::ranges::count(exits.jumps, function) != 0;
}

// The kernel's begins with a nop, so that its address less one lies in no function.
bool IsUndescribedSignalReturn(Address code) {
  using Words = std::array<std::uint32_t, 3>;
  const Address instruction = code - code % A64::kBytes;
  const auto begins_at = [](Address start) {
    const Words words = SafeRead<Words>(start).value_or(Words{});
    const A64 move(words[0], start);
    return move.rd() == kX8 && move.SmallConstant() == SYS_rt_sigreturn && words[1] == A64::kSvc;
  };
  if (instruction != code) return begins_at(code + 1);
  return begins_at(code) || begins_at(code - A64::kBytes);
}

bool IsSyscallInstruction(Address pc) { return InstructionAt(pc).word() == A64::kSvc; }

std::optional<long> SyscallNumberBefore(Address pc) {
  // Compilers put a few moves between `mov x8, number` and `svc`.
  std::array<std::uint32_t, 10> words{};
  if (SafeCopy(words.data(), pc - sizeof words, sizeof words) != sizeof words) return std::nullopt;
  if (words.back() != A64::kSvc) return std::nullopt;
  for (auto word = words.rbegin() + 1; word != words.rend() && *word != A64::kSvc; ++word) {
    const A64 instruction(*word, 0);
    if (instruction.IsRet() || instruction.IsB()) break;
    if (instruction.rd() == kX8 && !instruction.Target()) return instruction.SmallConstant();
  }
  return std::nullopt;
}

std::optional<long> SyscallNumberIn(const Registers& frame) {
  if (!frame.Knows(kX8) || frame.Get(kX8) > kHighestSyscall) return std::nullopt;
  return frame.Get(kX8);
}

std::optional<long> NumberPassedToGate(const Registers& /*caller*/) { return std::nullopt; }

std::optional<Address> CalleeOnWayToGate(Address frame) {
  const std::optional<CallSite> call = CallBefore(frame + 1);
  if (!call || !call->target) return std::nullopt;
  return BeyondStubs(*call->target);
}

CodeOutline ReadOutline(AddressRange function, std::int8_t constant) {
  constexpr std::size_t kLongestOutlined = 128;
  std::array<std::uint32_t, kLongestOutlined> words{};
  const std::size_t count = std::min(function.size() / A64::kBytes, words.size());
  CodeOutline outline;
  std::size_t calls = 0;
  ForEachInstruction(function.start, std::span(words).first(count), [&](A64 instruction) {
    if (instruction.rd() == kX6 && instruction.SmallConstant() == constant) {
      outline.passes_constant = true;
    }
    if (instruction.word() == A64::kSvc) {
      const bool is_fixed = SyscallNumberBefore(instruction.address() + A64::kBytes).has_value();
      (is_fixed ? outline.makes_fixed_syscall : outline.makes_variable_syscall) = true;
    }
    if (instruction.IsBl() && calls < outline.calls.size()) {
      outline.calls[calls++] = instruction.Target().value_or(0);
    }
  });
  return outline;
}

// Its frame record may lie anywhere above the stack pointer.
FrameShape ReadFrameShape(AddressRange /*function*/) { return {}; }

std::optional<std::size_t> ReadFixedFrameBytes(AddressRange function) {
  std::vector<std::uint32_t> words = RoomFor(function);
  std::int64_t bytes = 0;
  bool is_fixed = true;
  ForEachInstruction(function.start, words, [&](A64 instruction) {
    const std::optional<MemoryAccess> access = MemoryAccessOf(instruction);
    const bool sets_sp = instruction.Addend() && instruction.rd() == kSp;
    if (access && access->indexing == MemoryAccess::kBefore && instruction.rn() == kSp)
      bytes -= access->offset;
    if (sets_sp && instruction.rn() == kSp)
      bytes -= std::min<std::int64_t>(instruction.Addend().value_or(0), 0);
    const bool copies_to_sp = sets_sp && instruction.rn() != kSp && instruction.rn() != kFp;
    const bool computes_sp = instruction.rd() == kSp && MayComputeSp(instruction);
    is_fixed = is_fixed && !copies_to_sp && !computes_sp;
  });
  if (!is_fixed) return std::nullopt;
  return bytes;
}

Exits ReadExits(AddressRange function) {
  std::vector<std::uint32_t> words = RoomFor(function);
  Exits exits;
  ForEachInstruction(function.start, words, [&](A64 instruction) {
    const std::optional<Address> target = instruction.Target();
    if (instruction.IsBl() || instruction.IsBlr()) {
      exits.calls.push_back({instruction.address() + A64::kBytes, {target}});
    } else if (target && !function.Contains(*target)) {
      exits.jumps.push_back(*target);
    }
    // Compilers keep these two for tail calls, and others for the jump of a switch.
    const bool is_for_tail_calls = instruction.rn() == kX16 || instruction.rn() == kX17;
    exits.jumps_through_pointer |= instruction.IsBr() && is_for_tail_calls;
  });
  return exits;
}

}  // namespace sampler::runtime
