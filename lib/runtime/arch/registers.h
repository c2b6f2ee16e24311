// The registers, as an unwinder sees them. All of this is signal-safe.
#pragma once

#include "runtime/sys/syscall.h"

#if defined(__x86_64__)
#include "runtime/arch/x86_64/register_names.h"
#else
#include "runtime/arch/aarch64/register_names.h"
#endif

namespace sampler::runtime {

inline constexpr std::size_t kWordBytes = sizeof(Address);
inline constexpr std::size_t kCallAlignment = 16;

// A frame's top is the stack pointer from before the call that made it. This much lies below it at
// a function's first instruction.
inline constexpr std::size_t kBytesPushedByCall = kHasLinkRegister ? 0 : kWordBytes;

// A call's slot is the word below its frame's top, where x86-64 has the return address. No two open
// calls have the same.
inline constexpr Address SlotBelow(Address top) { return top - kWordBytes; }
inline constexpr Address TopAbove(Address slot) { return slot + kWordBytes; }

// A frame pointer points to a record of two words: the caller's frame pointer and the return
// address. With a link register, the record may lie anywhere in the frame.
inline constexpr Address ReturnAddressInRecord(Address fp) { return fp + kWordBytes; }
inline constexpr Address EndOfRecord(Address fp) { return fp + 2 * kWordBytes; }

// Registers of which only some may be known.
class Registers {
 public:
  bool Knows(Register name) const { return (known_ & BitOf(name)) != 0; }
  Address Get(Register name) const { return values_[name]; }
  void ForgetAll() { known_ = 0; }
  void Set(Register name, Address value) {
    values_[name] = value;
    known_ |= BitOf(name);
  }
  void FillGapsFrom(const Registers& other) {
    for (unsigned name = 0; name < kRegisterCount; ++name) {
      const bool is_gap = !Knows(Register{name}) && name != kReturnAddressColumn;
      if (is_gap && other.Knows(Register{name})) Set(Register{name}, other.values_[name]);
    }
  }

  // The caller of a frame of which only the record is known.
  static Registers AboveRecord(Address record, Address saved_fp, Address return_address) {
    Registers caller;
    caller.Set(kPc, WithoutSignature(return_address));
    caller.Set(kSp, EndOfRecord(record));
    caller.Set(kFp, saved_fp);
    if constexpr (kHasLinkRegister) caller.known_ |= BitOf(kRegisterCount);
    return caller;
  }

  // Whether the stack pointer may be higher than kSp says.
  bool HasLooseSp() const { return kHasLinkRegister && Knows(kRegisterCount); }

 private:
  static std::uint64_t BitOf(Register name) { return std::uint64_t{1} << name; }

  std::array<Address, kRegisterCount> values_{};
  std::uint64_t known_ = 0;
};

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

// What a walk of the stack starts from, or has come to.
inline Registers RegistersOfCaller(Address return_address, Address sp, Address fp) {
  Registers caller;
  caller.Set(kPc, return_address);
  caller.Set(kSp, sp);
  caller.Set(kFp, fp);
  return caller;
}

inline void SetSyscallArguments(Registers& registers, const SyscallArguments& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    registers.Set(kSyscallArgumentRegisters[i], static_cast<Address>(arguments[i]));
  }
}

}  // namespace sampler::runtime
