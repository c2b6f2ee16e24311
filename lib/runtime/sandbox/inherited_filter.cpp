#include "runtime/sandbox/inherited_filter.h"

#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "runtime/arch/bare_thread.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kCallCount = std::size(kOwnCalls);

// As a descriptor, pointer, id or option, it makes each call fail or do nothing.
constexpr long kHarmlessArgument = -1;

// The trial itself makes these, or no program runs without them.
bool NeedsNoTrial(long number) {
  return number == SYS_clone || number == SYS_exit || number == SYS_prctl || number == SYS_wait4 ||
         number == SYS_rt_sigreturn;
}

[[noreturn]] void TryCalls(std::atomic<std::size_t>& next) {
  Syscall(SYS_prctl, PR_SET_DUMPABLE, 0);
  for (; next < kCallCount; ++next) {
    const OwnCall& call = kOwnCalls[next];
    if (MayCallFor(call.purpose) && !NeedsNoTrial(call.number))
      Syscall(call.number, kHarmlessArgument, 0, call.third_argument);
  }
  BareThread::Exit();
}

// With no exit signal, the child is hidden from the host's handlers and ordinary waits.
bool RunTrial(std::atomic<std::size_t>& next) {
  const long child = Syscall(SYS_clone, 0, nullptr);
  if (child == 0) TryCalls(next);
  return child > 0 && Syscall(SYS_wait4, child, nullptr, __WCLONE, nullptr) == child;
}

// After unshare(CLONE_NEWPID) a child would be the namespace's first process, and end it. No thread
// can start then either, and so nothing will be profiled.
bool CanStartThread() {
  static constinit BareThread thread;
  return thread.Start([] { BareThread::Exit(); }) == 0 && thread.Join(Now() + kNsPerSecond);
}

}  // namespace

std::optional<long> TryCallsUnderInheritedFilter(bool wants_perf_events) {
  if (Syscall(SYS_prctl, PR_GET_SECCOMP) != SECCOMP_MODE_FILTER) return std::nullopt;
  if (!wants_perf_events) ForbidCallsFor(Purpose::kPerfEvents);
  const SignalsBlocked blocked;
  const long page = Syscall(SYS_mmap, nullptr, kSmallestPageBytes, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page < 0) return SYS_mmap;
  auto& next = *reinterpret_cast<std::atomic<std::size_t>*>(page);
  std::optional<long> deadly;
  for (bool can_try = CanStartThread(); next < kCallCount && !deadly; ++next) {
    can_try = can_try && RunTrial(next);
    if (next == kCallCount) break;
    // Without a trial, only what is necessary is risked.
    const OwnCall& call = kOwnCalls[next];
    const bool is_necessary =
        call.purpose == Purpose::kProfiling || call.purpose == Purpose::kStarting;
    if (!is_necessary) ForbidCallsFor(call.purpose);
    if (is_necessary && can_try) deadly = call.number;
  }
  Syscall(SYS_munmap, page, kSmallestPageBytes);
  return deadly;
}

}  // namespace sampler::runtime
