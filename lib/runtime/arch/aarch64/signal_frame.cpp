#include "runtime/arch/signal_frame.h"

#include <sys/auxv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "runtime/arch/aarch64/instruction_at.h"
#include "runtime/arch/last_wait.h"
#include "runtime/arch/machine_code.h"
#include "runtime/arch/shadow_stack.h"

// In jumps.S.
extern "C" {
[[noreturn]] void sampler_enter_handler(int signal, siginfo_t* info, ucontext_t* context,
                                        sampler::runtime::SignalHandler handler, std::uint64_t mask,
                                        sampler::runtime::Address restorer,
                                        sampler::runtime::Address frame_record);
[[noreturn]] void sampler_restart_syscall(const void* registers, const void* vector_state,
                                          std::uint64_t mask);
extern const char sampler_restart_syscall_end[];
}

namespace sampler::runtime {
namespace {

// The registers beyond the general ones are in a list of records, as <asm/sigcontext.h> has it.
// Those that don't fit, as of wide SVE registers, follow the ucontext_t.
struct RecordHeader {
  std::uint32_t magic;
  std::uint32_t bytes;
};
struct OverflowRecord {
  RecordHeader header;
  Address start;
  std::uint32_t bytes;
};
constexpr std::uint32_t kVectorsMagic = 0x46508001;
constexpr std::uint32_t kOverflowMagic = 0x45585401;

Address FindRecord(const ucontext_t& context, std::uint32_t magic) {
  for (Address record = AddressOf(context.uc_mcontext.__reserved);;) {
    const auto& header = *reinterpret_cast<const RecordHeader*>(record);
    if (header.magic == magic) return record;
    if (header.bytes == 0) return 0;
    record += header.bytes;
  }
}

OverflowRecord* OverflowOf(const ucontext_t& context) {
  return reinterpret_cast<OverflowRecord*>(FindRecord(context, kOverflowMagic));
}

// A frame record ends the frame, for those who walk the frame pointers.
Address FrameRecordOf(const ucontext_t& context) {
  Address end = AddressOf(&context + 1);
  if (const OverflowRecord* overflow = OverflowOf(context)) {
    end = std::max(end, overflow->start + overflow->bytes);
  }
  return end + -end % kCallAlignment;
}

AddressRange ExtentOf(const ucontext_t& context) {
  return {AddressOf(&context) - kContextInSignalFrame, EndOfRecord(FrameRecordOf(context))};
}

// How far from here the kernel would have put the frame on a stack with this top.
Address DistanceTo(const ucontext_t& context, Address stack_top) {
  return (stack_top - ExtentOf(context).end) & ~(kCallAlignment - 1);
}

template <typename T>
T* Shifted(T* pointer, Address distance) {
  return reinterpret_cast<T*>(AddressOf(pointer) + distance);
}

long ValueOf(const ucontext_t& context, Register name) {
  return static_cast<long>(InterruptedRegister(context, name));
}

// x8 keeps the number, so most other places need no look at the code.
bool IsAtSyscall(const ucontext_t& context, Address instruction) {
  return InterruptedRegister(context, kX8) <= kHighestSyscall && IsSyscallInstruction(instruction);
}

std::optional<long> FirstArgumentOfWait(const ucontext_t& context) {
  constexpr int kDeepestWait = 5;  // In frames of libc's and ours.
  if (t_last_wait.number != ValueOf(context, kX8)) return std::nullopt;
  using FrameRecord = std::array<Address, 2>;
  FrameRecord record = {context.uc_mcontext.regs[kFp], context.uc_mcontext.regs[kLr]};
  for (int depth = 0; depth <= kDeepestWait && record[1] != 0; ++depth) {
    if (WithoutSignature(record[1]) == t_last_wait.return_address)
      return t_last_wait.first_argument;
    record = SafeRead<FrameRecord>(record[0]).value_or(FrameRecord{});
  }
  return std::nullopt;
}

// That stub's last two instructions need x0, which starting it anew would lose.
void FinishRestartStub(mcontext_t& registers) {
  constexpr Address kStubFrameBytes = 48;
  const Address left = (AddressOf(sampler_restart_syscall_end) - registers.pc) / A64::kBytes;
  if (left == 2) registers.sp += kStubFrameBytes;
  if (left == 2 || left == 1) registers.pc = registers.regs[kX0];
}

}  // namespace

std::size_t ExtraSignalFrameBytes() {
  constexpr unsigned long kAtMinSigStkSz = 51;
  return std::max(getauxval(kAtMinSigStkSz), kSmallestAlternateStack) - kSmallestAlternateStack;
}

std::size_t SignalFrameBytes(const SignalFrame& frame) {
  return ExtentOf(*frame.context).size() + kCallAlignment;
}

SignalFrame MoveSignalFrame(const SignalFrame& frame, Address stack_top) {
  const AddressRange extent = ExtentOf(*frame.context);
  const Address distance = DistanceTo(*frame.context, stack_top);
  const SignalFrame moved{frame.signal, Shifted(frame.info, distance),
                          Shifted(frame.context, distance), frame.restorer};
  std::memmove(reinterpret_cast<void*>(extent.start + distance),
               reinterpret_cast<void*>(extent.start), extent.size());
  if (OverflowRecord* overflow = OverflowOf(*moved.context)) overflow->start += distance;
  return moved;
}

void EnterHandler(const SignalFrame& frame, SignalHandler handler, SignalMask mask) {
  sampler_enter_handler(frame.signal, frame.info, frame.context, handler, mask, frame.restorer,
                        FrameRecordOf(*frame.context));
}

bool InterruptedASyscall(const ucontext_t& context) {
  return ValueOf(context, kX0) == -EINTR &&
         t_last_wait.seen_interruption != context.uc_mcontext.sp && ResultOfEndedSyscall(context);
}

bool FollowsHandlerOnOwnStack(const ucontext_t& context) {
  using GeneralRegisters = std::array<Address, kRegisterCount>;
  const Address registers = AddressOf(context.uc_mcontext.regs);
  const auto earlier =
      SafeRead<GeneralRegisters>(registers + DistanceTo(context, context.uc_mcontext.sp));
  return earlier == *reinterpret_cast<const GeneralRegisters*>(registers);
}

void MarkInterruptionAsSeen(ucontext_t& context) {
  if (InterruptedASyscall(context)) t_last_wait = {.seen_interruption = context.uc_mcontext.sp};
}

SyscallArguments InterruptedSyscallArguments(const ucontext_t& context) {
  SyscallArguments arguments{};
  std::copy_n(context.uc_mcontext.regs, arguments.size(), arguments.begin());
  if (arguments[0] == -EINTR) arguments[0] = FirstArgumentOfWait(context).value_or(-EINTR);
  return arguments;
}

std::optional<long> ResultOfEndedSyscall(const ucontext_t& context) {
  if (!IsAtSyscall(context, context.uc_mcontext.pc - A64::kBytes)) return std::nullopt;
  return ValueOf(context, kX0);
}

void SetSyscallResult(ucontext_t& context, long result) { context.uc_mcontext.regs[kX0] = result; }

Faulted InstructionHasFaulted(const ucontext_t& context) {
  const A64 instruction = InstructionAt(context.uc_mcontext.pc);
  const bool zeroes_memory = instruction.Matches(0xffffffe0, 0xd50b7420);  // dc zva
  const bool is_of_sve_memory = instruction.Matches(0x9e000000, 0x84000000);
  const bool uses_memory = instruction.IsLoadOrStore() || zeroes_memory || is_of_sve_memory;
  return uses_memory ? Faulted::kPerhaps : Faulted::kNo;
}

bool RepeatSyscall(ucontext_t& context, long /*number*/) {
  const std::optional<long> first_argument = FirstArgumentOfWait(context);
  if (!first_argument) return false;
  context.uc_mcontext.regs[kX0] = *first_argument;
  context.uc_mcontext.pc -= A64::kBytes;
  return true;
}

std::optional<long> RestartingSyscall(const ucontext_t& context) {
  if (!IsAtSyscall(context, context.uc_mcontext.pc)) return std::nullopt;
  return ValueOf(context, kX8);
}

void FailRestartingSyscall(ucontext_t& context) {
  SetSyscallResult(context, -EINTR);
  context.uc_mcontext.pc += A64::kBytes;
}

bool IsReturningToTimedWait(const ucontext_t& context) {
  const AddressRange stub{AddressOf(sampler_restart_syscall),
                          AddressOf(sampler_restart_syscall_end)};
  return stub.Contains(context.uc_mcontext.pc) ||
         (ValueOf(context, kX8) == SYS_restart_syscall && RestartingSyscall(context));
}

// Like the kernel, this leaves x8 changed. It also uses x0, which that call ignores.
void ContinueTimedWait(ucontext_t& context) {
  const Address vectors = FindRecord(context, kVectorsMagic);
  if (vectors == 0 || HasHardwareShadowStack()) return;
  mcontext_t& registers = context.uc_mcontext;
  if (!IsReturningToTimedWait(context)) {
    registers.regs[kX8] = SYS_restart_syscall;
    registers.pc -= A64::kBytes;
  }
  FinishRestartStub(registers);
  sampler_restart_syscall(registers.regs, reinterpret_cast<const void*>(vectors),
                          MaskOf(context.uc_sigmask));
}

}  // namespace sampler::runtime
