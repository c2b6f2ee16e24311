// The SAMPLER_* environment variables, parsed. A bad one is reported and keeps its default.
#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/units.h"

namespace sampler::format {

inline constexpr std::size_t kMostCounters = 8;

// The lists of functions are as the user typed them.
struct ProbeSettings {
  std::string count;
  std::string time;
  std::string collect_in;
  std::string snapshot_before;
  std::string snapshot_after;
  bool instrumented = false;

  bool operator==(const ProbeSettings&) const = default;
  bool empty() const { return *this == ProbeSettings{}; }
};

struct Settings {
  static constexpr std::int64_t kDefaultHz = 250;
  static constexpr std::int64_t kDefaultWaitHz = 100;
  static constexpr std::int64_t kDefaultMemoryBytes = 64 * base::kMiB;
  static constexpr std::int64_t kDefaultHeapEveryBytes = 512 * base::kKiB;

  std::string output;
  std::optional<std::int64_t> hz;
  int snapshot_signal = SIGUSR2;  // 0 for none.
  bool snapshot_signal_was_named = false;
  bool quiet = false;
  bool observes_waits = true;
  std::int64_t wait_hz = kDefaultWaitHz;
  bool critical_path = false;
  std::vector<std::string> counters;
  std::optional<bool> heap;
  std::optional<std::int64_t> heap_every;
  bool children = true;
  std::int64_t memory_bytes = kDefaultMemoryBytes;
  bool starts_paused = false;
  std::int64_t delay_ns = 0;
  std::int64_t duration_ns = 0;  // 0 for no limit.
  std::int64_t snapshot_every_ns = 0;
  std::int64_t kept_snapshots = 0;  // 0 for all.
  int toggle_signal = 0;
  std::string label;
  std::string run;
  ProbeSettings probes;

  // One line for each variable that was not understood.
  std::vector<std::string> problems;

  // To give an interval is to ask for the heap.
  bool profiles_heap() const { return heap.value_or(heap_every.has_value()); }
  std::int64_t heap_every_bytes() const { return heap_every.value_or(kDefaultHeapEveryBytes); }
};

// `environment` is a null-terminated array of NAME=value.
Settings ParseSettings(const char* const* environment);

// Whether it sets a variable that has code patched. Quick, and allocates nothing.
bool AsksForProbes(const char* const* environment);

}  // namespace sampler::format
