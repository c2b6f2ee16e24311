#include "runtime/sys/clock.h"

#include <sys/prctl.h>

#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

constinit decltype(&clock_gettime) g_clock_gettime = &clock_gettime;

}  // namespace

void FindRealClock() {
  void* clock = FindInLibc("clock_gettime");
  if (clock != nullptr) g_clock_gettime = reinterpret_cast<decltype(&clock_gettime)>(clock);
}

void WatchForCounterFaults(const SyscallArguments& prctl_arguments) {
  if (static_cast<int>(prctl_arguments[0]) == PR_SET_TSC) g_counter_may_fault = true;
}

Nanoseconds Now() {
  if (g_counter_may_fault.load(std::memory_order_relaxed))
    return ReadClock(CLOCK_MONOTONIC).value_or(0);
  timespec time{};
  g_clock_gettime(CLOCK_MONOTONIC, &time);
  return ToNanoseconds(time);
}

Nanoseconds KernelTick() {
  timespec resolution{};
  Syscall(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &resolution);
  return ToNanoseconds(resolution);
}

}  // namespace sampler::runtime
