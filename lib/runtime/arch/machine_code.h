// The little that the runtime reads from the host's instructions. Every read is a safe one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/arch/registers.h"
#include "runtime/sys/annotations.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

struct CallSite {
  std::optional<Address> target;  // Empty for an indirect call.
};

// The call instruction that ends at `return_address`, if the bytes there look like one.
SAMPLER_SIGNAL_SAFE std::optional<CallSite> CallBefore(Address return_address);

// Whether the code is a stub of a PLT.
SAMPLER_SIGNAL_SAFE bool IsJumpThroughTable(Address code);

// Whether calling `target` leads to `function`: itself, through a PLT stub or by a tail call.
bool LeadsTo(Address target, Address function);

// Whether this is where signal handlers return to, for a kernel that gives it no unwind table.
SAMPLER_SIGNAL_SAFE bool IsUndescribedSignalReturn(Address code);

SAMPLER_SIGNAL_SAFE bool IsSyscallInstruction(Address pc);

// The number of the system call whose instruction ends at `pc`, if the code before it shows it.
SAMPLER_SIGNAL_SAFE std::optional<long> SyscallNumberBefore(Address pc);

// The same, if the registers show it.
SAMPLER_SIGNAL_SAFE std::optional<long> SyscallNumberIn(const Registers& frame);

// Where the caller of glibc's gate (unwind/syscall_gates.h) left the number, if it stays there.
SAMPLER_SIGNAL_SAFE std::optional<long> NumberPassedToGate(const Registers& caller);

// The function that this frame called, on a CPU where that may have gone on to a gate by a jump.
std::optional<Address> CalleeOnWayToGate(Address frame);

// What a short function's bytes seem to do, without telling instructions from their operands.
struct CodeOutline {
  static constexpr std::size_t kMostCalls = 8;
  std::array<Address, kMostCalls> calls{};  // The targets of direct calls; the rest are 0.
  bool makes_fixed_syscall = false;
  bool makes_variable_syscall = false;  // Its number is not in the code.
  bool passes_constant = false;         // As a seventh argument.
};
SAMPLER_SIGNAL_SAFE CodeOutline ReadOutline(AddressRange function, std::int8_t constant);

// What the code of a function with a frame pointer shows about its frame.
struct FrameShape {
  std::size_t least_bytes = 0;  // From the stack pointer up to the frame pointer.
  bool fixed = false;           // No alloca and no realignment.
};
FrameShape ReadFrameShape(AddressRange function);

}  // namespace sampler::runtime
