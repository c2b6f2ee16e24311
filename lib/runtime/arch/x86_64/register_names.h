// The x86-64 registers, and what a call does with them. Include registers.h for these.
#pragma once

#include <linux/audit.h>
#include <ucontext.h>

#include <array>
#include <cstddef>

#include "runtime/sys/safe_read.h"

// The stack pointer from before the call of the current function.
#define SAMPLER_FRAME_TOP() __builtin_dwarf_cfa()

namespace sampler::runtime {

// In DWARF's order.
// clang-format off
enum Register : unsigned {
  kRax, kRdx, kRcx, kRbx, kRsi, kRdi, kRbp, kRsp, kR8, kR9, kR10, kR11, kR12, kR13, kR14, kR15, kRip,
  kRegisterCount
};
// clang-format on

// All that code outside this folder needs to know by name.
inline constexpr Register kPc = kRip;
inline constexpr Register kSp = kRsp;
inline constexpr Register kFp = kRbp;
inline constexpr Register kReturnAddressColumn = kRip;  // In unwind tables.
inline constexpr std::array kRegistersKeptByCalls = {kRsp, kRbp, kRbx, kR12, kR13, kR14, kR15};
inline constexpr std::array kSyscallArgumentRegisters = {kRdi, kRsi, kRdx, kR10, kR8, kR9};

// Whether a call leaves its return address in kReturnAddressColumn, and not on the stack.
inline constexpr bool kHasLinkRegister = false;

// How a seccomp filter knows this CPU.
inline constexpr std::uint32_t kAuditArchitecture = AUDIT_ARCH_X86_64;

inline constexpr std::size_t kRedZoneBytes = 128;

// The bits that tell one instruction's address from another's: from the lowest up to the limit.
inline constexpr unsigned kLowestCodeBit = 0;
inline constexpr unsigned kAddressBits = 47;

// From the stack pointer to which a signal handler returns, up to its ucontext_t.
inline constexpr std::size_t kContextInSignalFrame = 0;

// Where a ucontext_t keeps a register.
constexpr std::size_t OffsetInContext(Register name) {
  constexpr std::array<std::size_t, kRegisterCount> kSlots = {
      REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
      REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  return offsetof(ucontext_t, uc_mcontext.gregs) + kSlots[name] * sizeof(greg_t);
}

// A return address as it would be without pointer authentication.
inline Address WithoutSignature(Address return_address) { return return_address; }

}  // namespace sampler::runtime
