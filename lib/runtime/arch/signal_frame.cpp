#include "runtime/arch/signal_frame.h"

#include <cerrno>
#include <cstdint>
#include <cstring>

#include "runtime/arch/machine_code.h"
#include "runtime/arch/registers.h"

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
  return state->magic1 == FP_XSTATE_MAGIC1 ? state : nullptr;
}

// From the handler's return address to the end of the vector registers.
AddressRange ExtentOf(const SignalFrame& frame) {
  const _fpx_sw_bytes* extended = ExtendedStateOf(*frame.context);
  const std::size_t vector_bytes = extended ? extended->extended_size : sizeof(_libc_fpstate);
  return {AddressOf(frame.context) - kWordBytes,
          AddressOf(frame.context->uc_mcontext.fpregs) + vector_bytes};
}

template <typename T>
T* Shifted(T* pointer, Address distance) {
  return reinterpret_cast<T*>(AddressOf(pointer) + distance);
}

}  // namespace

std::size_t SignalFrameBytes(const SignalFrame& frame) {
  const AddressRange extent = ExtentOf(frame);
  return extent.end - extent.start + kVectorStateAlignment;
}

SignalFrame MoveSignalFrame(const SignalFrame& frame, Address stack_top) {
  const AddressRange extent = ExtentOf(frame);
  const Address distance = (stack_top - extent.end) & ~(kVectorStateAlignment - 1);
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

SyscallArguments InterruptedSyscallArguments(const ucontext_t& context) {
  const greg_t* registers = context.uc_mcontext.gregs;
  return {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
          registers[REG_R10], registers[REG_R8],  registers[REG_R9]};
}

void RepeatSyscall(ucontext_t& context, long number) {
  context.uc_mcontext.gregs[REG_RAX] = number;
  context.uc_mcontext.gregs[REG_RIP] -= kSyscallInstructionBytes;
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
  if (extended == nullptr) return;
  if (!IsReturningToTimedWait(context)) RepeatSyscall(context, SYS_restart_syscall);
  sampler_restart_syscall(context.uc_mcontext.gregs, context.uc_mcontext.fpregs,
                          extended->xstate_bv, MaskOf(context.uc_sigmask));
}

}  // namespace sampler::runtime
