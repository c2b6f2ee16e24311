// mlockall, which counts every mapping against RLIMIT_MEMLOCK, ours too.
#include <sys/mman.h>

#include "runtime/control/commands.h"
#include "runtime/session/startup.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/pages.h"

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kLongestLocking = 30 * kNsPerSecond;

}  // namespace

SAMPLER_EXPORT int mlockall(int flags) noexcept {
  if ((flags & MCL_FUTURE) != 0) KeepNewPagesUnlocked();
  long result = Syscall(SYS_mlockall, flags);
  if (result == -ENOMEM && IsProfilingThisProcess() &&
      PostCommand({.kind = Command::kLockHostMemory, .number = flags}, Await::kCompletion,
                  kLongestLocking)) {
    result = (flags & MCL_FUTURE) != 0 ? Syscall(SYS_mlockall, flags & ~MCL_CURRENT) : 0;
  }
  return static_cast<int>(WithErrno(result));
}

}  // namespace sampler::runtime
