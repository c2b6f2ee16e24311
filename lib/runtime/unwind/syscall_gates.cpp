#include "runtime/unwind/syscall_gates.h"

#include <algorithm>
#include <atomic>

#include "runtime/arch/machine_code.h"
#include "runtime/sys/own_work.h"
#include "runtime/sys/real_functions.h"
#include "runtime/unwind/rule_compiler.h"
#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kMostGates = 8;
constexpr std::size_t kDeepestGate = 3;

enum class Gates { kNotSought, kNone, kFound, kUnknown };

constinit std::atomic<Gates> g_gates_state{Gates::kNotSought};
constinit std::array<AddressRange, kMostGates> g_gates{};  // Written under the UnwinderLock.
constinit Address g_pause = 0;
constinit Address g_clock_nanosleep = 0;  // Enters at an inner gate, which pause's may inline.

std::optional<AddressRange> FunctionAt(const UnwinderLock& lock, Address start) {
  const std::optional<AddressRange> function = FunctionAround(lock, start);
  return function && function->start == start ? function : std::nullopt;
}

// Keeps those of the callees that lead to a system call with a variable number.
bool KeepGatesCalledBy(const UnwinderLock& lock, const CodeOutline& caller, std::size_t depth) {
  bool calls_gate = false;
  for (const Address target : caller.calls) {
    const std::optional<AddressRange> callee = FunctionAt(lock, target);
    if (!callee) continue;
    const CodeOutline outline = ReadOutline(*callee, 0);
    const bool leads_to_gate = depth < kDeepestGate && KeepGatesCalledBy(lock, outline, depth + 1);
    if (!leads_to_gate && !outline.makes_variable_syscall) continue;
    calls_gate = true;
    const auto place = std::find_if(g_gates.begin(), g_gates.end(), [&](AddressRange gate) {
      return gate == *callee || gate.size() == 0;
    });
    if (place != g_gates.end()) *place = *callee;
  }
  return calls_gate;
}

Gates SeekGates(const UnwinderLock& lock) {
  const std::optional<AddressRange> pause = FunctionAt(lock, g_pause);
  if (!pause) return Gates::kNone;  // There is no libunwind, which has a note of its own.
  const CodeOutline outline = ReadOutline(*pause, kSyscallOfPause);
  if (outline.makes_fixed_syscall) return Gates::kNone;
  // SyscallNumberAt relies on the number being the seventh argument.
  if (!outline.passes_constant || !KeepGatesCalledBy(lock, outline, 1)) return Gates::kUnknown;
  if (const std::optional<AddressRange> sleep = FunctionAt(lock, g_clock_nanosleep)) {
    KeepGatesCalledBy(lock, ReadOutline(*sleep, 0), 1);
  }
  return Gates::kFound;
}

bool HasGates() {
  if (g_gates_state == Gates::kNotSought) {
    const OwnWork own_work;
    const UnwinderLock lock;
    if (lock.held() && g_gates_state == Gates::kNotSought) g_gates_state = SeekGates(lock);
  }
  return g_gates_state == Gates::kFound;
}

}  // namespace

void PrepareToFindSyscallGates() {
  g_pause = AddressOf(FindInLibc("pause"));
  g_clock_nanosleep = AddressOf(FindInLibc("clock_nanosleep"));
}

bool IsInSyscallGate(Address code) {
  return HasGates() && std::any_of(g_gates.begin(), g_gates.end(),
                                   [&](AddressRange gate) { return gate.Contains(code); });
}

std::optional<long> SyscallNumberAt(const Registers& frame) {
  const std::optional<long> in_register = SyscallNumberIn(frame);
  if (in_register && in_register != SYS_restart_syscall) return in_register;
  if (const std::optional<long> number = SyscallNumberBefore(frame.Get(kPc))) return number;
  if (in_register || !IsInSyscallGate(frame.Get(kPc))) return in_register;
  const OwnWork own_work;
  std::array<Address, kDeepestGate> frames{};
  for (std::size_t depth = 1; depth <= frames.size(); ++depth) {
    StackWalker walker({frames.data(), depth}, {});
    if (walker.Walk(frame) != WalkEnd::kTooDeep) break;
    const Registers& caller = walker.last_frame();
    if (IsInSyscallGate(caller.Get(kPc))) continue;
    const long number = NumberPassedToGate(caller).value_or(-1);
    if (number >= 0 && number <= kHighestSyscall) return number;
    break;
  }
  return std::nullopt;
}

bool SyscallsAreMadeInAnUnknownWay() { return g_gates_state == Gates::kUnknown; }

}  // namespace sampler::runtime
