#pragma once

#include <sys/resource.h>

#include <cstdint>

#include "runtime/sys/clock.h"

namespace sampler::runtime {

// What the kernel has counted for a thread since it began.
struct Usage {
  Nanoseconds cpu_ns = 0;
  Nanoseconds system_ns = 0;  // Part of cpu_ns.
  std::int64_t voluntary_switches = 0;
  std::int64_t involuntary_switches = 0;
  std::int64_t minor_faults = 0;
  std::int64_t major_faults = 0;

  Nanoseconds user_ns() const { return cpu_ns - system_ns; }
  std::int64_t faults() const { return minor_faults + major_faults; }
};

// Its CPU time is as of the last tick or switch. Signal-safe.
inline Usage UsageOf(int who) {
  rusage usage{};
  Syscall(SYS_getrusage, who, &usage);
  const Nanoseconds system_ns = ToNanoseconds(usage.ru_stime);
  return {ToNanoseconds(usage.ru_utime) + system_ns,
          system_ns,
          usage.ru_nvcsw,
          usage.ru_nivcsw,
          usage.ru_minflt,
          usage.ru_majflt};
}

inline Usage OwnUsage() { return UsageOf(RUSAGE_THREAD); }

}  // namespace sampler::runtime
