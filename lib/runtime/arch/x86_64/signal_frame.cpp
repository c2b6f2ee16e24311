#include "runtime/arch/signal_frame.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "runtime/arch/machine_code.h"
#include "runtime/arch/x86_64/raw_instruction.h"

// In jumps.S.
extern "C" {
[[noreturn]] void sampler_enter_handler(int signal, siginfo_t* info, ucontext_t* context,
                                        sampler::runtime::SignalHandler handler,
                                        std::uint64_t mask);
[[noreturn]] void sampler_restart_syscall(const greg_t* registers, const void* vector_state,
                                          std::uint64_t vector_features, std::uint64_t mask);
extern const char sampler_restart_syscall_end[];
}

namespace sampler::runtime {
namespace {

constexpr std::size_t kVectorStateAlignment = 64;

// The kernel's description of the saved vector registers, or null on a CPU without XSAVE.
const _fpx_sw_bytes* ExtendedStateOf(const ucontext_t& context) {
  const Address end_of_legacy_state = AddressOf(context.uc_mcontext.fpregs + 1);
  const auto* state = reinterpret_cast<const _fpx_sw_bytes*>(end_of_legacy_state) - 1;
  // From Linux 5.16 the description is there even if nothing follows the legacy state.
  const bool is_extended =
      state->magic1 == FP_XSTATE_MAGIC1 && state->xstate_size > sizeof(_libc_fpstate);
  return is_extended ? state : nullptr;
}

// From the handler's return address to the end of the vector registers.
AddressRange ExtentOf(const ucontext_t& context) {
  const _fpx_sw_bytes* extended = ExtendedStateOf(context);
  const std::size_t vector_bytes = extended ? extended->extended_size : sizeof(_libc_fpstate);
  return {AddressOf(&context) - kWordBytes, AddressOf(context.uc_mcontext.fpregs) + vector_bytes};
}

// How far from here the kernel would have put the frame on a stack with this top.
Address DistanceTo(const ucontext_t& context, Address stack_top) {
  return (stack_top - ExtentOf(context).end) & ~(kVectorStateAlignment - 1);
}

template <typename T>
T* Shifted(T* pointer, Address distance) {
  return reinterpret_cast<T*>(AddressOf(pointer) + distance);
}

// It repeats itself, so an interrupt can leave it half done.
bool IsInStringInstruction(const ucontext_t& context) {
  constexpr std::uint8_t kRepeat = 0xf3;
  constexpr std::uint8_t kRex = 0x40;
  constexpr std::uint8_t kStringOpcodes = 0xa0;
  constexpr std::uint8_t kHighBits = 0xf0;
  const auto code = SafeRead<std::array<std::uint8_t, 3>>(InterruptedRegister(context, kRip));
  if (!code || (*code)[0] != kRepeat) return false;
  const std::uint8_t opcode = (*code)[((*code)[1] & kHighBits) == kRex ? 2 : 1];
  return (opcode & kHighBits) == kStringOpcodes;
}

}  // namespace

std::size_t ExtraSignalFrameBytes() { return 0; }

std::size_t SignalFrameBytes(const SignalFrame& frame) {
  const AddressRange extent = ExtentOf(*frame.context);
  return extent.end - extent.start + kVectorStateAlignment;
}

SignalFrame MoveSignalFrame(const SignalFrame& frame, Address stack_top) {
  const AddressRange extent = ExtentOf(*frame.context);
  const Address distance = DistanceTo(*frame.context, stack_top);
  const SignalFrame moved{frame.signal, Shifted(frame.info, distance),
                          Shifted(frame.context, distance)};
  std::memmove(reinterpret_cast<void*>(extent.start + distance),
               reinterpret_cast<void*>(extent.start), extent.end - extent.start);
  moved.context->uc_mcontext.fpregs = Shifted(moved.context->uc_mcontext.fpregs, distance);
  return moved;
}

void EnterHandler(const SignalFrame& frame, SignalHandler handler, SignalMask mask) {
  sampler_enter_handler(frame.signal, frame.info, frame.context, handler, mask);
}

bool InterruptedASyscall(const ucontext_t& context) {
  // The syscall instruction leaves its own end in rcx.
  const greg_t* registers = context.uc_mcontext.gregs;
  return registers[REG_RAX] == -EINTR && registers[REG_RCX] == registers[REG_RIP];
}

bool FollowsHandlerOnOwnStack(const ucontext_t& context) {
  using GeneralRegisters = std::array<greg_t, REG_RIP + 1>;
  const greg_t* registers = context.uc_mcontext.gregs;
  const Address top = InterruptedRegister(context, kRsp) - kRedZoneBytes;
  const auto earlier = SafeRead<GeneralRegisters>(AddressOf(registers) + DistanceTo(context, top));
  return earlier && std::equal(earlier->begin(), earlier->end(), registers);
}

void MarkInterruptionAsSeen(ucontext_t& context) {
  // The system call has clobbered rcx anyway.
  if (InterruptedASyscall(context)) context.uc_mcontext.gregs[REG_RCX] = 0;
}

SyscallArguments InterruptedSyscallArguments(const ucontext_t& context) {
  const greg_t* registers = context.uc_mcontext.gregs;
  return {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
          registers[REG_R10], registers[REG_R8],  registers[REG_R9]};
}

std::optional<long> ResultOfEndedSyscall(const ucontext_t& context) {
  const greg_t* registers = context.uc_mcontext.gregs;
  if (registers[REG_RCX] != registers[REG_RIP]) return std::nullopt;
  return registers[REG_RAX];
}

void SetSyscallResult(ucontext_t& context, long result) {
  context.uc_mcontext.gregs[REG_RAX] = result;
}

Faulted InstructionHasFaulted(const ucontext_t& context) {
  constexpr greg_t kResumeFlag = 0x10000;
  if ((context.uc_mcontext.gregs[REG_EFL] & kResumeFlag) == 0) return Faulted::kNo;
  return IsInStringInstruction(context) ? Faulted::kPerhaps : Faulted::kYes;
}

// Those pause, which takes so long that nearly all of their samples fall just after it.
bool IsInBusyWait(const ucontext_t& context) {
  constexpr std::array<std::uint8_t, 2> kPause = {0xf3, 0x90};
  const Address pc = InterruptedRegister(context, kRip);
  return SafeRead<std::array<std::uint8_t, kPause.size()>>(pc - kPause.size()) == kPause;
}

bool RepeatSyscall(ucontext_t& context, long number) {
  context.uc_mcontext.gregs[REG_RAX] = number;
  context.uc_mcontext.gregs[REG_RIP] -= kSyscallInstructionBytes;
  return true;
}

std::optional<long> RestartingSyscall(const ucontext_t& context) {
  // The syscall instruction leaves its own end in rcx, and the flags in r11.
  const greg_t* registers = context.uc_mcontext.gregs;
  const bool ran = registers[REG_RCX] - registers[REG_RIP] == kSyscallInstructionBytes &&
                   registers[REG_R11] == registers[REG_EFL];
  if (!ran) return std::nullopt;
  return registers[REG_RAX];
}

void FailRestartingSyscall(ucontext_t& context) {
  context.uc_mcontext.gregs[REG_RAX] = -EINTR;
  context.uc_mcontext.gregs[REG_RIP] += kSyscallInstructionBytes;
}

bool IsReturningToTimedWait(const ucontext_t& context) {
  const Address pc = InterruptedRegister(context, kRip);
  const AddressRange stub{AddressOf(sampler_restart_syscall),
                          AddressOf(sampler_restart_syscall_end)};
  return stub.Contains(pc) ||
         (InterruptedRegister(context, kRax) == SYS_restart_syscall && IsSyscallInstruction(pc));
}

void ContinueTimedWait(ucontext_t& context) {
  const _fpx_sw_bytes* extended = ExtendedStateOf(context);
  if (!IsReturningToTimedWait(context)) RepeatSyscall(context, SYS_restart_syscall);
  sampler_restart_syscall(context.uc_mcontext.gregs, context.uc_mcontext.fpregs,
                          extended ? extended->xstate_bv : 0, MaskOf(context.uc_sigmask));
}

}  // namespace sampler::runtime
