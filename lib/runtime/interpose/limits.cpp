// Resource limits. The collector notices most changes by itself; this one can't wait.
#include <sys/resource.h>

#include "runtime/collector/perf_events.h"
#include "runtime/control/commands.h"
#include "runtime/session/startup.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

void BeforeLimitChange(pid_t process, int resource, const rlimit* limit) {
  if (resource != RLIMIT_SIGPENDING || !g_sampling.uses_task_clocks) return;
  if ((process != 0 && process != ProcessId()) || !IsProfilingThisProcess()) return;
  const std::optional<rlimit> wanted = SafeRead<rlimit>(AddressOf(limit));
  if (wanted && wanted->rlim_cur < kSignalQueueForTaskClocks) {
    PostCommand({Command::kStopTaskClocks}, Await::kCompletion, kNsPerSecond);
  }
}

}  // namespace

SAMPLER_EXPORT int setrlimit(__rlimit_resource_t resource, const rlimit* limit) noexcept {
  BeforeLimitChange(0, resource, limit);
  return Real().setrlimit(resource, limit);
}

SAMPLER_EXPORT int prlimit(pid_t process, __rlimit_resource resource, const rlimit* limit,
                           rlimit* before) noexcept {
  BeforeLimitChange(process, resource, limit);
  return Real().prlimit(process, resource, limit, before);
}

SAMPLER_EXPORT int setrlimit64(__rlimit_resource_t resource, const rlimit64* limit) noexcept {
  return setrlimit(resource, reinterpret_cast<const rlimit*>(limit));
}

SAMPLER_EXPORT int prlimit64(pid_t process, __rlimit_resource resource, const rlimit64* limit,
                             rlimit64* before) noexcept {
  return prlimit(process, resource, reinterpret_cast<const rlimit*>(limit),
                 reinterpret_cast<rlimit*>(before));
}

}  // namespace sampler::runtime
