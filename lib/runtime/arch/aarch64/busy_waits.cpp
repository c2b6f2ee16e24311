// The hints that busy waits may pause with take no time, and glibc and libgomp use none. So this
// looks at the whole loop: one that only counts, and reads the same words again and again, waits.
#include <algorithm>
#include <span>

#include "runtime/arch/aarch64/stack_use.h"
#include "runtime/arch/registers.h"
#include "runtime/arch/signal_frame.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kLongestBusyWait = 12;  // In instructions.

bool IsSpinHint(A64 instruction) {
  constexpr std::uint32_t kYield = 0xd503203f;
  constexpr std::uint32_t kWaitForEvent = 0xd503205f;
  constexpr std::uint32_t kInstructionBarrier = 0xd5033fdf;
  const std::uint32_t word = instruction.word();
  return word == kYield || word == kWaitForEvent || word == kInstructionBarrier;
}

bool IsPlainLoad(A64 instruction) {
  if (instruction.Matches(0x3f60fc00, 0x0840fc00)) return true;  // ldar and ldaxr
  const std::optional<MemoryAccess> access = MemoryAccessOf(instruction);
  return access && access->loads && access->is_general && access->indexing == MemoryAccess::kOffset;
}

// A sum or a mask with a constant, or a comparison of registers.
bool CountsOrCompares(A64 instruction) {
  const bool has_constant =
      instruction.Matches(0x1f000000, 0x11000000) || instruction.Matches(0x1f800000, 0x12000000);
  return has_constant || (instruction.Matches(0x1e000000, 0x0a000000) && instruction.rd() == kSp);
}

bool OnlyWaits(std::span<const std::uint32_t> loop) {
  std::uint32_t bases = 0;
  std::uint32_t changed = 1U << kSp | 1U << kFp;  // No other thread writes what lies there.
  bool does_more = false;
  bool pauses = false;
  for (const std::uint32_t word : loop) {
    const A64 instruction(word, 0);
    if (instruction.Matches(0xffffffe0, 0xd53be040)) return false;  // The barrier is for a clock.
    pauses |= IsSpinHint(instruction);
    if (IsPlainLoad(instruction)) bases |= 1U << instruction.rn();
    if (IsPlainLoad(instruction) || CountsOrCompares(instruction)) {
      changed |= 1U << instruction.rd();
    } else {
      does_more |= !instruction.IsB() && !instruction.IsConditional() && word != A64::kNop;
    }
  }
  return pauses || (!does_more && bases != 0 && (bases & changed) == 0);
}

}  // namespace

bool IsInBusyWait(const ucontext_t& context) {
  using Window = std::array<std::uint32_t, 2 * kLongestBusyWait>;
  const Address pc = InterruptedRegister(context, kPc);
  const Address start = pc - kLongestBusyWait * A64::kBytes;
  const Window words = SafeRead<Window>(start).value_or(Window{});
  for (std::size_t last = kLongestBusyWait; last < words.size(); ++last) {
    const A64 branch(words[last], start + last * A64::kBytes);
    if (branch.IsRet() || branch.IsBl()) break;
    const Address target = branch.Target().value_or(UINTPTR_MAX);
    if (target < start || target > pc) continue;
    const std::size_t first = (target - start) / A64::kBytes;
    return OnlyWaits(std::span(words).subspan(first, last + 1 - first));
  }
  return false;
}

}  // namespace sampler::runtime
