#include "runtime/signals/alternate_stack.h"

#include <cerrno>

#include "runtime/arch/registers.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

// From the kernel's headers; glibc's MINSIGSTKSZ is larger than what the kernel demands.
constexpr unsigned kAutoDisarm = 1U << 31U;
constexpr std::size_t kSmallestAlternateStack = 2048;

constinit thread_local AddressRange t_own_stack;
constinit thread_local AddressRange t_host_stack;

// While set, the kernel knows the host's stack and not ours. SS_AUTODISARM needs that, since only
// sigreturn can arm such a stack again.
constinit thread_local bool t_host_stack_is_real = true;

AddressRange RangeOf(const stack_t& stack) {
  if ((stack.ss_flags & SS_DISABLE) != 0) return {};
  return {AddressOf(stack.ss_sp), AddressOf(stack.ss_sp) + stack.ss_size};
}

stack_t StackOf(AddressRange range) {
  return {.ss_sp = reinterpret_cast<void*>(range.start),
          .ss_flags = range.start == range.end ? SS_DISABLE : 0,
          .ss_size = range.end - range.start};
}

long SetRealStack(AddressRange range, stack_t* before = nullptr) {
  const stack_t stack = StackOf(range);
  return Syscall(SYS_sigaltstack, &stack, before);
}

void ShadowRealStack() {
  stack_t before{};
  if (SetRealStack(t_own_stack, &before) != 0) return;
  t_host_stack = RangeOf(before);
  t_host_stack_is_real = false;
}

bool DisarmsItself(const stack_t& stack) {
  return (static_cast<unsigned>(stack.ss_flags) & kAutoDisarm) != 0;
}

long ChangeRealHostStack(const stack_t* stack, stack_t* before) {
  const bool can_shadow = stack != nullptr && !DisarmsItself(*stack) && t_own_stack.end != 0;
  const long result = Syscall(SYS_sigaltstack, stack, before);
  if (result == 0 && can_shadow) ShadowRealStack();
  return result;
}

long ChangeShadowedHostStack(const stack_t& stack) {
  if (IsOnShadowedAlternateStack()) return -EPERM;
  if (DisarmsItself(stack)) {
    const long result = Syscall(SYS_sigaltstack, &stack, nullptr);
    t_host_stack_is_real = result == 0;
    return result;
  }
  const int mode = stack.ss_flags;
  if (mode != 0 && mode != SS_DISABLE && mode != SS_ONSTACK) return -EINVAL;
  if (mode != SS_DISABLE && stack.ss_size < kSmallestAlternateStack) return -ENOMEM;
  t_host_stack = RangeOf(stack);
  return 0;
}

}  // namespace

void InstallOwnAlternateStack(AddressRange stack) {
  t_own_stack = stack;
  ShadowRealStack();
}

bool RemoveOwnAlternateStack() {
  if (!t_host_stack_is_real && SetRealStack(t_host_stack) != 0 && SetRealStack({}) != 0) {
    return false;
  }
  t_host_stack_is_real = true;
  t_own_stack = {};
  return true;
}

long ChangeHostAlternateStack(const stack_t* stack, stack_t* before) {
  const SignalsBlocked blocked;
  if (t_host_stack_is_real) return ChangeRealHostStack(stack, before);
  stack_t shadow = StackOf(t_host_stack);
  if (IsOnShadowedAlternateStack()) shadow.ss_flags = SS_ONSTACK;
  const long result = stack != nullptr ? ChangeShadowedHostStack(*stack) : 0;
  if (result == 0 && before != nullptr) *before = shadow;
  return result;
}

bool IsOnShadowedAlternateStack() {
  return !t_host_stack_is_real && t_host_stack.Contains(AddressOf(__builtin_frame_address(0)));
}

std::optional<SignalFrame> MoveFrameToHostStack(const SignalFrame& frame,
                                                bool wants_alternate_stack) {
  const Address interrupted = InterruptedRegister(*frame.context, kRsp);
  const AddressRange real_stack = RangeOf(frame.context->uc_stack);
  const bool kernel_switched_stacks =
      real_stack.Contains(AddressOf(frame.context)) && !real_stack.Contains(interrupted);
  const bool real_stack_is_hosts = real_stack != t_own_stack;
  if (!kernel_switched_stacks || (wants_alternate_stack && real_stack_is_hosts)) return frame;

  const bool already_on_it = t_host_stack.Contains(interrupted);
  const bool enters_it = wants_alternate_stack && t_host_stack.end != 0 && !already_on_it;
  const Address top = enters_it ? t_host_stack.end : interrupted - kRedZoneBytes;
  if ((enters_it || already_on_it) && top < t_host_stack.start + SignalFrameBytes(frame)) {
    return std::nullopt;
  }
  return MoveSignalFrame(frame, top);
}

}  // namespace sampler::runtime
