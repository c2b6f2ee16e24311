// unshare and setns, which for some namespaces need the caller to be the only thread.
#include <sched.h>

#include "runtime/session/collector_thread.h"
#include "runtime/session/startup.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

constexpr int kNeedsLoneThread = CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM;

// No thread can be started after one of these.
constexpr int kBarsNewThreads = CLONE_NEWPID | CLONE_NEWTIME;

template <typename... Arguments>
long SyscallAsLoneThread(long number, Arguments... arguments) {
  const SignalsBlocked blocked;  // A handler that ended the process would wait for the collector.
  const CollectorSuspended suspended;
  return Syscall(number, arguments...);
}

}  // namespace

SAMPLER_EXPORT int unshare(int flags) noexcept {
  if ((flags & kNeedsLoneThread) == 0 || !IsProfilingThisProcess()) {
    return static_cast<int>(WithErrno(Syscall(SYS_unshare, flags)));
  }
  long result = SyscallAsLoneThread(SYS_unshare, flags & ~kBarsNewThreads);
  if (result == 0) result = Syscall(SYS_unshare, flags & kBarsNewThreads);
  return static_cast<int>(WithErrno(result));
}

SAMPLER_EXPORT int setns(int descriptor, int type) noexcept {
  // The type may be left open, so the kernel's refusal is what tells us that we are in the way.
  long result = Syscall(SYS_setns, descriptor, type);
  if ((result == -EINVAL || result == -EUSERS) && IsProfilingThisProcess()) {
    result = SyscallAsLoneThread(SYS_setns, descriptor, type);
  }
  return static_cast<int>(WithErrno(result));
}

}  // namespace sampler::runtime
