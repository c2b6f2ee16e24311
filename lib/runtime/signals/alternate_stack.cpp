#include "runtime/signals/alternate_stack.h"

#include <cerrno>
#include <climits>

#include "runtime/arch/registers.h"
#include "runtime/sys/address_probe.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

constexpr int kAutoDisarm = INT_MIN;  // From the kernel's headers.

// An SS_AUTODISARM stack is off from a handler's start until its sigreturn, which we don't see. But
// sigreturn installs the stack that its frame names, so we have it move our stack's start by this.
constexpr Address kRearmingMark = 16;

struct HostStack {
  AddressRange range;
  bool disarms_itself = false;
  Address off_while_own_starts_at = 0;
};

constinit thread_local AddressRange t_own_stack;  // Empty while the host's stack is the real one.
constinit thread_local HostStack t_host_stack;

bool IsShadowed() { return t_own_stack.end != 0; }

AddressRange RangeOf(const stack_t& stack) {
  if ((stack.ss_flags & SS_DISABLE) != 0) return {};
  return {AddressOf(stack.ss_sp), AddressOf(stack.ss_sp) + stack.ss_size};
}

HostStack ShadowOf(const stack_t& stack) {
  return {RangeOf(stack), (stack.ss_flags & kAutoDisarm) != 0};
}

stack_t StackOf(const HostStack& host) {
  const int mode = host.range.start == host.range.end ? SS_DISABLE : 0;
  return {.ss_sp = reinterpret_cast<void*>(host.range.start),
          .ss_flags = mode | (host.disarms_itself ? kAutoDisarm : 0),
          .ss_size = host.range.end - host.range.start};
}

bool SetRealStack(const HostStack& wanted, stack_t* before = nullptr) {
  const stack_t stack = StackOf(wanted);
  return Syscall(SYS_sigaltstack, &stack, before) == 0;
}

HostStack HostStackGiven(const stack_t& real) {
  const bool is_off = t_host_stack.off_while_own_starts_at == AddressOf(real.ss_sp);
  return is_off ? HostStack{} : t_host_stack;
}

HostStack CurrentHostStack() {
  if (!t_host_stack.disarms_itself) return t_host_stack;
  stack_t real{};
  Syscall(SYS_sigaltstack, nullptr, &real);
  return HostStackGiven(real);
}

long ChangeShadowedHostStack(const stack_t& stack) {
  if (IsOnShadowedAlternateStack() && !t_host_stack.disarms_itself) return -EPERM;
  const int mode = stack.ss_flags & ~kAutoDisarm;
  if (mode != 0 && mode != SS_DISABLE && mode != SS_ONSTACK) return -EINVAL;
  if (mode != SS_DISABLE && stack.ss_size < kSmallestAlternateStack) return -ENOMEM;
  t_host_stack = ShadowOf(stack);
  return 0;
}

void DisarmUntilSigreturn(ucontext_t& context) {
  const Address start = AddressOf(context.uc_stack.ss_sp);
  t_host_stack.off_while_own_starts_at = start;
  context.uc_stack = StackOf({{start ^ kRearmingMark, t_own_stack.end}});
}

}  // namespace

void InstallOwnAlternateStack(AddressRange stack) {
  stack_t before{};
  if (!SetRealStack({stack}, &before)) return;
  t_host_stack = ShadowOf(before);
  t_own_stack = stack;
}

bool RemoveOwnAlternateStack() {
  if (IsShadowed() && !SetRealStack(CurrentHostStack()) && !SetRealStack({})) return false;
  t_own_stack = {};
  return true;
}

long ChangeHostAlternateStack(const stack_t* stack, stack_t* before) {
  if (!MayCallFor(Purpose::kProfiling)) RemoveOwnAlternateStack();
  if (!IsShadowed()) return Syscall(SYS_sigaltstack, stack, before);
  const SignalsBlocked blocked;
  stack_t shadow = StackOf(CurrentHostStack());
  if (IsOnShadowedAlternateStack() && !t_host_stack.disarms_itself) shadow.ss_flags = SS_ONSTACK;
  if (stack != nullptr && !CanRead(stack)) return -EFAULT;
  const long result = stack != nullptr ? ChangeShadowedHostStack(*stack) : 0;
  return result == 0 ? StoreIfWanted(before, shadow) : result;
}

bool IsOnShadowedAlternateStack() {
  return IsShadowed() && t_host_stack.range.Contains(AddressOf(__builtin_frame_address(0)));
}

std::optional<SignalFrame> MoveFrameToHostStack(const SignalFrame& frame,
                                                bool wants_alternate_stack) {
  const Address interrupted = InterruptedRegister(*frame.context, kSp);
  const AddressRange real_stack = RangeOf(frame.context->uc_stack);
  const bool kernel_switched_stacks =
      real_stack.Contains(AddressOf(frame.context)) && !real_stack.Contains(interrupted);
  const bool real_stack_is_hosts = real_stack.end != t_own_stack.end;
  if (!kernel_switched_stacks || (wants_alternate_stack && real_stack_is_hosts)) return frame;

  const HostStack host = HostStackGiven(frame.context->uc_stack);
  const bool already_on_it = host.range.Contains(interrupted);
  const bool enters_it = wants_alternate_stack && host.range.end != 0 && !already_on_it;
  const Address top = enters_it ? host.range.end : interrupted - kRedZoneBytes;
  const std::size_t bytes = SignalFrameBytes(frame);
  if (enters_it || already_on_it) {
    if (top < host.range.start + bytes) return std::nullopt;
  } else if (frame.signal == SIGSEGV && !CanOverwrite(top - bytes, bytes)) {
    return std::nullopt;  // The stack has overflowed.
  }
  if (enters_it && host.disarms_itself) DisarmUntilSigreturn(*frame.context);
  return MoveSignalFrame(frame, top);
}

}  // namespace sampler::runtime
