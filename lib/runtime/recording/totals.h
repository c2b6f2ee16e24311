#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "format/settings.h"
#include "runtime/sys/clock.h"

namespace sampler::runtime {

// A thread's figures: since it began, or within one phase.
class Totals {
 public:
  enum Field : unsigned {
    kLifeNs,
    kCpuNs,
    kSystemNs,  // Part of kCpuNs.
    kUnseenNs,  // Part of kCpuNs that is known to have had no chance of a sample.
    kReadyNs,
    kVoluntarySwitches,
    kInvoluntarySwitches,
    kMinorFaults,
    kMajorFaults,
    kMigrations,
    kFirstCounter,
    kFieldCount = kFirstCounter + format::kMostCounters,
  };

  std::int64_t& operator[](std::size_t field) { return values_[field]; }
  std::int64_t operator[](std::size_t field) const { return values_[field]; }

  // For figures that only grow, but are read from sources of differing age.
  void Raise(std::size_t field, std::int64_t value) {
    values_[field] = std::max(values_[field], value);
  }

  Totals& operator+=(const Totals& other) {
    for (unsigned field = 0; field < kFieldCount; ++field) values_[field] += other[field];
    return *this;
  }

  // Advances to `newer`, and returns by how much.
  Totals AdvanceTo(const Totals& newer) {
    Totals growth;
    for (unsigned field = 0; field < kFieldCount; ++field) {
      growth[field] = std::max<std::int64_t>(newer[field] - values_[field], 0);
    }
    growth[kSystemNs] = std::min(growth[kSystemNs], growth[kCpuNs]);
    *this += growth;
    return growth;
  }

  // The three parts of the thread's life. The clocks are read one after another, so the raw
  // figures can overlap a little.
  Nanoseconds running_ns() const { return values_[kCpuNs]; }
  Nanoseconds ready_ns() const { return std::min(values_[kReadyNs], off_core_ns()); }
  Nanoseconds blocked_ns() const { return off_core_ns() - ready_ns(); }

 private:
  Nanoseconds off_core_ns() const {
    return std::max<Nanoseconds>(values_[kLifeNs] - values_[kCpuNs], 0);
  }

  std::array<std::int64_t, kFieldCount> values_{};
};

}  // namespace sampler::runtime
