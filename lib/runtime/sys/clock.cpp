#include "runtime/sys/clock.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/prctl.h>

namespace sampler::runtime {
namespace {

constinit decltype(&clock_gettime) g_clock_gettime = &clock_gettime;

}  // namespace

void FindRealClock() {
  void* libc = dlopen(LIBC_SO, RTLD_NOLOAD | RTLD_LAZY);
  if (libc == nullptr) return;
  g_clock_gettime = reinterpret_cast<decltype(&clock_gettime)>(dlsym(libc, "clock_gettime"));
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
