// What the collector knows about a thread that still exists.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/collector/excursion.h"
#include "runtime/collector/path_trail.h"
#include "runtime/collector/proc_files.h"
#include "runtime/collector/steal_meter.h"
#include "runtime/recording/recording.h"
#include "runtime/sampling/thread_record.h"

namespace sampler::runtime {

// A wait that the thread was in at the last look.
struct OpenWait {
  Index stack = StackTable::kUnsampledStack;
  Wait wait;
  Index section_set = kNone;
  Address owner_word = 0;  // Of a lock that tells its holder.
  bool deserves_second_look = false;
  bool has_timeout = false;
  Nanoseconds first_seen = 0;
  RowHandle row;  // Grows while the wait lasts.
  bool reported_as_deadlock = false;
};

// The latest sample in which the thread held a lock that others were waiting for.
struct Hold {
  std::uint16_t mark = 0;  // The lock's, from WatchedLocks.
  Index stack = kNone;
  Nanoseconds time = 0;
  std::int64_t sample_number = 0;
};

struct ThreadEvents {
  Descriptor task_clock;
  Nanoseconds wanted_period = 0;  // Of a task clock that the rate itself doesn't call for.
  Nanoseconds cpu_at_last_sample = 0;
  std::vector<Descriptor> counters;
  Totals closed_counts;  // Of counters that had to be closed and opened again.
};

// For sampling a thread whose loop keeps step with the tick.
struct OffTick {
  struct Reading {
    Nanoseconds time = 0;
    Nanoseconds cpu_ns = 0;
    Nanoseconds ready_ns = 0;
    std::int64_t timer_periods = 0;
    std::int64_t sleeps = 0;
  };
  std::vector<Reading> readings;
  Reading long_ago;
  Nanoseconds cpu_at_new_period_ns = 0;
  bool is_in_step = false;
  Nanoseconds in_step_at = 0;
  Nanoseconds misled_since = kNever;  // The samples of ticks from then on are to be dropped.
  Address repeatable_wait = 0;
  bool waits_for_deadlines = false;
  bool is_fragile = false;  // It makes a call that a nudge could spoil.
};

struct LiveThread {
  pid_t tid = 0;
  Index thread = 0;                // In the ledger.
  ThreadRecord* record = nullptr;  // Null if the thread takes no samples.
  Sheet* sheet = nullptr;          // Null until it counts something.
  Nanoseconds born = 0;

  Totals totals;     // Since it was born, as of the last look.
  Totals collected;  // The part of `booked` inside the functions of SAMPLER_COLLECT_IN.
  Totals booked;     // As of the last settlement.

  StackPath path;
  Index latest_stack = kNone;  // Of its last sample or wait.
  Index latest_section_set = kNone;
  Nanoseconds latest_seen_at = 0;
  Nanoseconds stalled_at = 0;  // A look found it waiting for a core, and no row shows that yet.
  Nanoseconds sampled_at = 0;
  std::int64_t sample_count = 0;
  bool sampled_since_look = false;
  RowHandle unbooked_sample;  // Its last, unless a settlement has come since.
  std::array<Hold, WatchedLocks::kMost> holds;

  Nanoseconds looked_at = 0;
  Nanoseconds ran_at = 0;  // The last look that found it had run.
  Nanoseconds run_queue_ns = 0;
  Nanoseconds unassigned_blocked_ns = 0;
  Nanoseconds unassigned_ready_ns = 0;
  StealMeter steal;
  std::optional<OpenWait> wait;
  std::optional<Excursion> excursion;
  bool is_active = false;
  bool is_queued_as_idle = false;

  OpenThreadFiles files;
  ThreadEvents events;
  OffTick off_tick;
  PathTrail trail;
};

using LiveThreads = std::unordered_map<pid_t, LiveThread>;

inline LiveThread* FindThread(LiveThreads& threads, pid_t tid) {
  const auto found = threads.find(tid);
  return found == threads.end() ? nullptr : &found->second;
}

}  // namespace sampler::runtime
