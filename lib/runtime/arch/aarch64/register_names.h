// The aarch64 registers, and what a call does with them. x86_64/ explains each name.
#pragma once

#include <linux/audit.h>
#include <ucontext.h>

#include <array>
#include <csignal>
#include <cstddef>

#include "runtime/sys/safe_read.h"

#if defined(__clang__)  // Whose __builtin_dwarf_cfa is only the frame pointer here.
#define SAMPLER_FRAME_TOP() __builtin_sponentry()
#else
#define SAMPLER_FRAME_TOP() __builtin_dwarf_cfa()
#endif

namespace sampler::runtime {

// clang-format off
enum Register : unsigned {
  kX0, kX1, kX2, kX3, kX4, kX5, kX6, kX7, kX8, kX9, kX10, kX11, kX12, kX13, kX14, kX15, kX16, kX17,
  kX18, kX19, kX20, kX21, kX22, kX23, kX24, kX25, kX26, kX27, kX28, kFp, kLr, kSp, kPc,
  kRegisterCount
};
// clang-format on

inline constexpr Register kReturnAddressColumn = kLr;
inline constexpr std::array kRegistersKeptByCalls = {kSp,  kFp,  kX19, kX20, kX21, kX22,
                                                     kX23, kX24, kX25, kX26, kX27, kX28};
inline constexpr std::array kSyscallArgumentRegisters = {kX0, kX1, kX2, kX3, kX4, kX5};
inline constexpr bool kHasLinkRegister = true;
inline constexpr std::uint32_t kAuditArchitecture = AUDIT_ARCH_AARCH64;
inline constexpr std::size_t kRedZoneBytes = 0;
inline constexpr unsigned kLowestCodeBit = 2;
inline constexpr unsigned kAddressBits = 48;
inline constexpr std::size_t kContextInSignalFrame = sizeof(siginfo_t);

constexpr std::size_t OffsetInContext(Register name) {
  return offsetof(ucontext_t, uc_mcontext.regs) + name * sizeof(Address);  // sp and pc follow.
}

inline Address WithoutSignature(Address return_address) {
  register Address link asm("x30") = return_address;
  asm("hint 7" : "+r"(link));  // xpaclri, which a CPU without signatures skips.
  return link;
}

}  // namespace sampler::runtime
