// The cheapest ways to time and to count. Signal-safe, and free of vector instructions.
#pragma once

#include <sys/prctl.h>

#include <cstdint>

#include "runtime/sys/clock.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// The CPU's time-stamp counter.
using Ticks = std::int64_t;

[[gnu::cold, gnu::noinline]] inline Ticks ReadTicksWithPermission() {
  int mode = PR_TSC_ENABLE;
  Syscall(SYS_prctl, PR_GET_TSC, &mode);
  Syscall(SYS_prctl, PR_SET_TSC, PR_TSC_ENABLE);
  const auto ticks = static_cast<Ticks>(__builtin_ia32_rdtsc());
  Syscall(SYS_prctl, PR_SET_TSC, mode);
  return ticks;
}

inline Ticks ReadTicks() {
  if (g_counter_may_fault.load(std::memory_order_relaxed)) return ReadTicksWithPermission();
  return static_cast<Ticks>(__builtin_ia32_rdtsc());
}

// One instruction, so that a signal can't split it, but with no lock: for one writing thread.
inline void IncrementUnsplit(std::int64_t& value) { asm volatile("incq %0" : "+m"(value)); }

// Where the function with this __builtin_frame_address keeps its return address.
inline Address ReturnSlotOf(Address frame) { return frame + sizeof(Address); }

}  // namespace sampler::runtime
