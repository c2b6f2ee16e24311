// The x86-64 registers, as an unwinder sees them. All of this is signal-safe.
#pragma once

#include <linux/audit.h>
#include <ucontext.h>

#include <array>
#include <cstddef>

#include "runtime/sys/safe_read.h"
#include "runtime/sys/syscall.h"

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
inline constexpr std::array kRegistersKeptByCalls = {kRip, kRsp, kRbp, kRbx,
                                                     kR12, kR13, kR14, kR15};

// How a seccomp filter knows this CPU.
inline constexpr std::uint32_t kAuditArchitecture = AUDIT_ARCH_X86_64;

inline constexpr std::size_t kWordBytes = sizeof(Address);
inline constexpr std::size_t kRedZoneBytes = 128;
inline constexpr std::size_t kCallAlignment = 16;

// A frame's top is the stack pointer from before the call that made it.
inline constexpr Address ReturnAddressPlace(Address top) { return top - kWordBytes; }
inline constexpr Address TopAtEntry(Address sp) { return sp + kWordBytes; }

// Where frame pointers are chained, each points to its caller's.
inline constexpr Address TopAboveFramePointer(Address fp) { return fp + 2 * kWordBytes; }

// Registers of which only some may be known.
class Registers {
 public:
  bool Knows(Register name) const { return (known_ >> name & 1U) != 0; }
  Address Get(Register name) const { return values_[name]; }
  void ForgetAll() { known_ = 0; }
  void Set(Register name, Address value) {
    values_[name] = value;
    known_ |= 1U << name;
  }
  void FillGapsFrom(const Registers& other) {
    for (unsigned name = 0; name < kRegisterCount; ++name) {
      if (!Knows(Register{name}) && other.Knows(Register{name}))
        Set(Register{name}, other.values_[name]);
    }
  }

 private:
  std::array<Address, kRegisterCount> values_{};
  unsigned known_ = 0;
};

// Where a signal frame's ucontext_t keeps a register.
constexpr std::size_t OffsetInContext(Register name) {
  constexpr std::array<std::size_t, kRegisterCount> kSlots = {
      REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
      REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  return offsetof(ucontext_t, uc_mcontext.gregs) + kSlots[name] * kWordBytes;
}

inline Address InterruptedRegister(const ucontext_t& context, Register name) {
  return *reinterpret_cast<const Address*>(AddressOf(&context) + OffsetInContext(name));
}

inline Registers RegistersOf(const ucontext_t& context) {
  Registers registers;
  for (unsigned name = 0; name < kRegisterCount; ++name) {
    registers.Set(Register{name}, InterruptedRegister(context, Register{name}));
  }
  return registers;
}

inline void SetSyscallArguments(Registers& registers, const SyscallArguments& arguments) {
  constexpr std::array kOrder = {kRdi, kRsi, kRdx, kR10, kR8, kR9};
  for (std::size_t i = 0; i < kOrder.size(); ++i) {
    registers.Set(kOrder[i], static_cast<Address>(arguments[i]));
  }
}

}  // namespace sampler::runtime
