#include "runtime/signals/own_signal.h"

#include <atomic>
#include <utility>

#include "runtime/sys/real_functions.h"

extern "C" int __libc_allocate_rtsig(int high_priority);

namespace sampler::runtime {
namespace {

constinit int g_own_signal = 0;
constinit std::atomic<int> g_reserved_signal{0};

// Masks also change where we don't see it: around handlers, in siglongjmp and in swapcontext. Hosts
// nearly always block our signal as part of "everything", so it follows the two signals below it
// unless the host has set it apart from them.
enum class Belief : unsigned char { kSameAsNeighbours, kOpen, kBlocked };
constinit thread_local Belief t_belief = Belief::kSameAsNeighbours;

// One that is no sample, and came while the host believed it blocked. None if its number is 0.
constinit thread_local siginfo_t t_held_signal{};

bool BlocksNeighbours(SignalMask mask) {
  const SignalMask neighbours = OwnSignalBit() >> 1U | OwnSignalBit() >> 2U;
  return (mask & neighbours) == neighbours;
}

bool BelievedBlocked(SignalMask real) {
  if (t_belief == Belief::kSameAsNeighbours) return BlocksNeighbours(real);
  return t_belief == Belief::kBlocked;
}

void Believe(SignalMask host_mask) {
  const bool blocked = (host_mask & OwnSignalBit()) != 0;
  if (blocked == BlocksNeighbours(host_mask)) {
    t_belief = Belief::kSameAsNeighbours;
  } else {
    t_belief = blocked ? Belief::kBlocked : Belief::kOpen;
  }
  if (!blocked && t_held_signal.si_signo != 0) SendToOwnThread(std::exchange(t_held_signal, {}));
}

SignalMask ApplyMaskChange(int how, SignalMask before, SignalMask change) {
  if (how == SIG_BLOCK) return before | change;
  return how == SIG_UNBLOCK ? before & ~change : change;
}

}  // namespace

int LowerSigrtmax() {
  if (g_reserved_signal == 0) g_reserved_signal = __libc_allocate_rtsig(0);
  return g_reserved_signal - 1;
}

bool ReserveOwnSignal() {
  if (LowerSigrtmax() > 0) g_own_signal = g_reserved_signal;
  return g_own_signal != 0;
}

void ReleaseOwnSignal() { g_own_signal = 0; }

int OwnSignal() { return g_own_signal; }

SignalMask OwnSignalBit() { return g_own_signal == 0 ? 0 : SignalBit(g_own_signal); }

void UnblockOwnSignal(bool inherited_as_blocked) {
  const SignalMask real = ChangeRealMask(SIG_UNBLOCK, OwnSignalBit());
  Believe(inherited_as_blocked ? real | OwnSignalBit() : real);
}

bool HostBlocksOwnSignal() {
  return g_own_signal != 0 && t_belief != Belief::kOpen &&
         BelievedBlocked(ChangeRealMask(SIG_BLOCK, 0));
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
  if (before != nullptr) MaskOf(*before) = host_before;
  if (set != nullptr) Believe(ApplyMaskChange(how, host_before, change));
  return 0;
}

sigset_t WithoutOwnSignal(const sigset_t& set) {
  sigset_t rest{};
  MaskOf(rest) = MaskOf(set) & ~OwnSignalBit();
  return rest;
}

void OpenFullMaskToSamples(sigset_t& mask) {
  const bool is_full = (MaskOf(mask) & OwnSignalBit()) != 0 && BlocksNeighbours(MaskOf(mask));
  if (is_full) MaskOf(mask) &= ~OwnSignalBit();
}

bool HoldOwnSignalIfBlocked(const siginfo_t& info, SignalMask interrupted_mask) {
  if (!BelievedBlocked(interrupted_mask)) return false;
  t_held_signal = info;
  return true;
}

SignalMask PendingForHost() {
  return (PendingSignals() & ~OwnSignalBit()) | (t_held_signal.si_signo != 0 ? OwnSignalBit() : 0);
}

bool TakeHeldSignal(const sigset_t& wanted, siginfo_t* info) {
  if (t_held_signal.si_signo == 0 || (MaskOf(wanted) & OwnSignalBit()) == 0) return false;
  if (info != nullptr) *info = t_held_signal;
  t_held_signal.si_signo = 0;
  return true;
}

HostMaskMadeReal::HostMaskMadeReal() : blocked_(HostBlocksOwnSignal()) {
  if (blocked_) ChangeRealMask(SIG_BLOCK, OwnSignalBit());
}

HostMaskMadeReal::~HostMaskMadeReal() {
  if (blocked_) ChangeRealMask(SIG_UNBLOCK, OwnSignalBit());
}

}  // namespace sampler::runtime
