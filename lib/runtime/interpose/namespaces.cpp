// chroot, and unshare and setns, which for some namespaces need the caller to be the only thread.
#include "runtime/interpose/namespaces.h"

#include <sched.h>

#include "runtime/session/collector_thread.h"
#include "runtime/session/startup.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kLongestWaitBeforeChroot = 10 * kNsPerSecond;

constexpr int kNeedsLoneThread = CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM;

// Left behind, the collector would keep files and a root folder that the host goes on to give up.
constexpr int kChangesViewOfFiles = CLONE_NEWNS | CLONE_FS;

// No thread can be started after one of these.
constexpr int kCloneNewTime = 0x80;  // Newer than the oldest headers.
constexpr int kBarsNewThreads = CLONE_NEWPID | kCloneNewTime;

long SyscallAsLoneThread(long number, const SyscallArguments& arguments) {
  const CollectorSuspended suspended;
  return SyscallWith(number, arguments);
}

}  // namespace

long EnterLandlock(const SyscallArguments& arguments) {
  const long result = SyscallWith(SYS_landlock_restrict_self, arguments);
  if (result != 0 || !IsProfilingThisProcess() || ThreadId() != ProcessId()) return result;
  const Command follow{.kind = Command::kEnterLandlock, .number = arguments[0]};
  if (!PostCommand(follow, Await::kCompletion, kLongestWaitBeforeChroot)) {
    // A new thread starts inside, but without the files that the old one had open.
    const CollectorSuspended restarted;
  }
  return result;
}

void BeforeChangeOfRoot() {
  if (IsProfilingThisProcess())
    PostCommand({Command::kBeforeChroot}, Await::kCompletion, kLongestWaitBeforeChroot);
}

SAMPLER_EXPORT int chroot(const char* folder) noexcept {
  BeforeChangeOfRoot();
  return Real().chroot(folder);
}

SAMPLER_EXPORT int unshare(int flags) noexcept {
  if ((flags & (kNeedsLoneThread | kChangesViewOfFiles)) == 0 || !IsProfilingThisProcess()) {
    return static_cast<int>(WithErrno(Syscall(SYS_unshare, flags)));
  }
  const bool concerns_collector = (flags & kNeedsLoneThread) != 0 || ThreadId() == ProcessId();
  const SyscallArguments first{flags & ~kBarsNewThreads};
  long result = concerns_collector ? SyscallAsLoneThread(SYS_unshare, first)
                                   : SyscallWith(SYS_unshare, first);
  if (result == 0) result = Syscall(SYS_unshare, flags & kBarsNewThreads);
  return static_cast<int>(WithErrno(result));
}

SAMPLER_EXPORT int setns(int descriptor, int type) noexcept {
  // The type may be left open, so the kernel's refusal is what tells us that we are in the way.
  long result = Syscall(SYS_setns, descriptor, type);
  if ((result == -EINVAL || result == -EUSERS) && IsProfilingThisProcess()) {
    result = SyscallAsLoneThread(SYS_setns, {descriptor, type});
  }
  return static_cast<int>(WithErrno(result));
}

}  // namespace sampler::runtime
