#include "runtime/sampling/cpu_mode.h"

#include <algorithm>
#include <utility>

#include "runtime/arch/signal_frame.h"
#include "runtime/sampling/cpu_timer.h"
#include "runtime/sys/random.h"
#include "runtime/unwind/syscall_gates.h"

namespace sampler::runtime {
namespace {

// How far the samples' system time may stray from the clocks' before those overrule the registers.
constexpr Nanoseconds kPeriodsOfSlack = 4;

// With less user time than one part in this many, a sample is of one long stay in the kernel.
constexpr Nanoseconds kLongStayDivisor = 8;

CpuMode ModeOfCall(std::optional<long> number) {
  const long mode = static_cast<long>(CpuMode::kFirstCall) + number.value_or(0);
  const bool is_known = number && *number >= 0 && mode < static_cast<long>(CpuMode::kEnd);
  return is_known ? static_cast<CpuMode>(mode) : CpuMode::kSomeCall;
}

// The clocks decide where all ticks were of one kind. Otherwise the registers do: the signal
// arrives as the thread next leaves the kernel, and they show how it had entered.
CpuMode ApparentMode(const TickTime& ticks, bool has_faulted, const ucontext_t& context) {
  if (ticks.system_ns == 0) return ticks.user_ns > 0 ? CpuMode::kUser : CpuMode::kUnknown;
  if (ResultOfEndedSyscall(context)) return ModeOfCall(SyscallNumberAt(RegistersOf(context)));
  if (const std::optional<long> number = RestartingSyscall(context)) return ModeOfCall(number);

  const Faulted faulted = has_faulted ? InstructionHasFaulted(context) : Faulted::kNo;
  const bool may_be_fault = faulted != Faulted::kNo;
  if (ticks.user_ns == 0) return may_be_fault ? CpuMode::kPageFault : CpuMode::kSystem;
  if (!may_be_fault || ticks.system_ns < 0 || ticks.user_ns < 0) return CpuMode::kUser;
  // Where a fault and a tick look the same, any of the ticks is drawn.
  const bool is_fault = faulted == Faulted::kYes ||
                        RandomBelow(ticks.user_ns + ticks.system_ns, Now()) < ticks.system_ns;
  return is_fault ? CpuMode::kPageFault : CpuMode::kUser;
}

}  // namespace

// Reading the code takes a system call, so it waits until a sample falls in the same place again.
bool ModeFinder::IsSpinning(const ucontext_t& context) {
  const Address pc = InterruptedRegister(context, kPc);
  Place& place = places_[Scramble(pc) % kPlaces];
  if (place.pc != pc) {
    place = {pc};
    return false;
  }
  if (!place.spins) place.spins = IsInBusyWait(context);
  return *place.spins;
}

TickTime TakeNewTicks(TickTime& previous) {
  const Nanoseconds user_ns = ThreadCpuTime(0, CpuClock::kUserTicks).value_or(0);
  const Nanoseconds system_ns = ThreadCpuTime(0, CpuClock::kAllTicks).value_or(0) - user_ns;
  const TickTime before = std::exchange(previous, {user_ns, system_ns});
  return {user_ns - before.user_ns, system_ns - before.system_ns};
}

// A tick that is held up until the thread has just left the kernel looks like one inside, but
// counts as user time. The clocks tell how many such ticks there are, though not which.
CpuMode ModeFinder::ModeOfLastTick(const TickTime& ticks, bool has_faulted,
                                   const ucontext_t& context) {
  CpuMode mode = ApparentMode(ticks, has_faulted, context);
  const Nanoseconds slack_ns = kPeriodsOfSlack * g_sampling.timer_period;
  const bool is_in_doubt = ticks.user_ns > ticks.system_ns / kLongStayDivisor;
  if (mode >= CpuMode::kSystem && is_in_doubt && system_owed_ns_ - ticks.user_ns < -slack_ns)
    mode = CpuMode::kUser;
  system_owed_ns_ += mode >= CpuMode::kSystem ? -ticks.user_ns : ticks.system_ns;
  system_owed_ns_ = std::clamp(system_owed_ns_, -slack_ns, slack_ns);
  return mode;
}

}  // namespace sampler::runtime
