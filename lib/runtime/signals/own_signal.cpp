#include "runtime/signals/own_signal.h"

#include "runtime/sys/real_functions.h"

extern "C" int __libc_allocate_rtsig(int high_priority);

namespace sampler::runtime {
namespace {

constinit int g_own_signal = 0;

// Masks also change where we don't see it: in sigreturn, siglongjmp and swapcontext. Hosts nearly
// always block our signal as part of "everything", so we then let it follow the signal below it.
enum class Belief : unsigned char { kOpen, kBlocked, kSameAsNeighbour };
constinit thread_local Belief t_belief = Belief::kOpen;

SignalMask NeighbourBit() { return OwnSignalBit() >> 1U; }

bool BelievedBlocked(SignalMask real) {
  if (t_belief == Belief::kSameAsNeighbour) return (real & NeighbourBit()) != 0;
  return t_belief == Belief::kBlocked;
}

void Believe(SignalMask host_mask) {
  const bool own_blocked = (host_mask & OwnSignalBit()) != 0;
  const bool neighbour_blocked = (host_mask & NeighbourBit()) != 0;
  if (own_blocked) {
    t_belief = neighbour_blocked ? Belief::kSameAsNeighbour : Belief::kBlocked;
  } else if (neighbour_blocked || t_belief == Belief::kBlocked) {
    t_belief = Belief::kOpen;
  }
}

SignalMask ApplyMaskChange(int how, SignalMask before, SignalMask change) {
  if (how == SIG_BLOCK) return before | change;
  return how == SIG_UNBLOCK ? before & ~change : change;
}

}  // namespace

bool ReserveOwnSignal() {
  const int signal = __libc_allocate_rtsig(0);
  if (signal > 0) g_own_signal = signal;
  return signal > 0;
}

void ReleaseOwnSignal() { g_own_signal = 0; }

int OwnSignal() { return g_own_signal; }

SignalMask OwnSignalBit() { return g_own_signal == 0 ? 0 : SignalBit(g_own_signal); }

void UnblockOwnSignal(bool inherited_as_blocked) {
  const SignalMask real = ChangeRealMask(SIG_UNBLOCK, OwnSignalBit());
  Believe(inherited_as_blocked ? real | OwnSignalBit() : real);
}

bool HostBlocksOwnSignal() {
  return t_belief != Belief::kOpen && BelievedBlocked(ChangeRealMask(SIG_BLOCK, 0));
}

int ChangeHostMask(int how, const sigset_t* set, sigset_t* before) {
  const SignalMask change = set != nullptr ? MaskOf(*set) : 0;
  sigset_t real_change{};
  MaskOf(real_change) = how == SIG_UNBLOCK ? change : change & ~OwnSignalBit();
  sigset_t real_before{};
  const int error = Real().pthread_sigmask(how, set ? &real_change : nullptr, &real_before);
  if (error != 0) return error;

  SignalMask host_before = MaskOf(real_before);
  if (BelievedBlocked(host_before)) host_before |= OwnSignalBit();
  if (set != nullptr) Believe(ApplyMaskChange(how, host_before, change));
  if (before != nullptr) MaskOf(*before) = host_before;
  return 0;
}

sigset_t WithoutOwnSignal(const sigset_t& set) {
  sigset_t rest{};
  MaskOf(rest) = MaskOf(set) & ~OwnSignalBit();
  return rest;
}

HostMaskMadeReal::HostMaskMadeReal() : blocked_(HostBlocksOwnSignal()) {
  if (blocked_) ChangeRealMask(SIG_BLOCK, OwnSignalBit());
}

HostMaskMadeReal::~HostMaskMadeReal() {
  if (blocked_) ChangeRealMask(SIG_UNBLOCK, OwnSignalBit());
}

}  // namespace sampler::runtime
