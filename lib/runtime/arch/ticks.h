// The cheapest ways to time and to count. Signal-safe, and free of vector instructions.
#pragma once

#include <sys/prctl.h>

#include <cstdint>

#include "runtime/sys/clock.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// The CPU's time-stamp counter. On aarch64 it may tick as seldom as every 42 ns.
using Ticks = std::int64_t;

inline Ticks ReadCounter() {
#if defined(__x86_64__)
  return static_cast<Ticks>(__builtin_ia32_rdtsc());
#else
  Ticks ticks = 0;
  asm volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));  // Or else it may be read far ahead.
  return ticks;
#endif
}

[[gnu::cold, gnu::noinline]] inline Ticks ReadTicksWithPermission() {
  int mode = PR_TSC_ENABLE;
  Syscall(SYS_prctl, PR_GET_TSC, &mode);
  Syscall(SYS_prctl, PR_SET_TSC, PR_TSC_ENABLE);
  const Ticks ticks = ReadCounter();
  Syscall(SYS_prctl, PR_SET_TSC, mode);
  return ticks;
}

inline Ticks ReadTicks() {
  if (g_counter_may_fault.load(std::memory_order_relaxed)) return ReadTicksWithPermission();
  return ReadCounter();
}

// A signal can't split it, but it needs no lock: for one writing thread.
inline void IncrementUnsplit(std::int64_t& value) {
#if defined(__x86_64__)
  asm volatile("incq %0" : "+m"(value));
#else
  __atomic_fetch_add(&value, 1, __ATOMIC_RELAXED);
#endif
}

}  // namespace sampler::runtime
