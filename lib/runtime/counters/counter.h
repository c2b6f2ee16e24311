#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/arch/ticks.h"

namespace sampler::runtime {

// A figure that one thread and its signal handlers raise with no lock. The collector never writes
// it, but remembers how much it has taken, so nothing is lost between the two.
struct Counter {
  std::int64_t value = 0;
  std::int64_t taken = 0;

  void Increment() { IncrementUnsplit(value); }
  std::int64_t Read() const { return __atomic_load_n(&value, __ATOMIC_RELAXED); }
  void Set(std::int64_t raised) { __atomic_store_n(&value, raised, __ATOMIC_RELAXED); }

  // For the collector: the growth since the last call. An unused counter's page stays untouched.
  std::int64_t Take() {
    const std::int64_t growth = Read() - taken;
    if (growth <= 0) return 0;
    taken += growth;
    return growth;
  }
};

}  // namespace sampler::runtime
