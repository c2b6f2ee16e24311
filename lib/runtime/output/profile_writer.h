// Turns a recording into the JSON of docs/format.md.
#pragma once

#include <span>
#include <string_view>

#include "runtime/collector/perf_events.h"
#include "runtime/output/process_info.h"
#include "runtime/recording/recording.h"

namespace sampler::runtime {

struct ProfileHeader {
  const ProcessInfo& process;
  std::string_view ended_by;
  int signal = 0;
  std::int64_t requested_hz = 0;
  std::int64_t wait_hz = 0;
  std::int64_t heap_every_bytes = 0;
  bool used_task_clock = false;
  std::span<const CounterStatus> counters;
};

// Writes the phases from `first_phase` on. The threads must be settled. Returns 0 or -errno.
long WriteProfile(int descriptor, const ProfileHeader& header, Recording& recording,
                  Index first_phase);

// What the first bytes of every profile of this run contain.
std::string RunMarkOf(const ProcessInfo& process);

}  // namespace sampler::runtime
