#include "runtime/sandbox/landlock.h"

#include "runtime/sys/descriptor.h"
#include "runtime/sys/own_calls.h"

namespace sampler::runtime {

bool EnterHostsLandlock(long ruleset) {
  if (!MayCallFor(Purpose::kFollowingLandlock)) return false;
  const Descriptor process(Syscall(SYS_pidfd_open, ProcessId(), 0));
  const Descriptor copy(Syscall(SYS_pidfd_getfd, process.get(), ruleset, 0));
  return copy.is_open() && Syscall(SYS_landlock_restrict_self, copy.get(), 0) == 0;
}

}  // namespace sampler::runtime
