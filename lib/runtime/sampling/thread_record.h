// What a sampled thread shares with the collector.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstdint>

#include "runtime/counters/thread_sections.h"
#include "runtime/sampling/collection_meter.h"
#include "runtime/sampling/cpu_mode.h"
#include "runtime/sampling/cpu_timer.h"
#include "runtime/sampling/path_token.h"
#include "runtime/sampling/tick_history.h"
#include "runtime/sampling/usage.h"
#include "runtime/sampling/watched_locks.h"
#include "runtime/sys/ring.h"
#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {

// Room for 32 of the deepest stacks, for when a crowded core keeps the collector away.
inline constexpr std::size_t kRingWords = 32768;
inline constexpr std::size_t kThreadNameBytes = 16;

// A sample in the ring. The frames that differ from the previous sample's follow, innermost first:
// a deep stack changes mostly at its tip.
struct SampleHeader {
  Nanoseconds time;
  Nanoseconds weight;
  Nanoseconds unseen;  // CPU time just before it during which the thread could not be sampled.
  WatchedLocks::Held held_locks;
  std::uint16_t kept_frames;  // The outermost ones, shared with the previous sample.
  std::uint16_t new_frames;
  std::int16_t core;
  CpuMode mode;
  bool complete;
  bool has_sections;     // Then a SectionSet comes before the frames.
  bool is_path_message;  // Then it is no sample, and only a PathMessage follows.
};

inline constexpr std::size_t kSampleHeaderWords = 6;
using SampleHeaderWords = std::array<std::uint64_t, kSampleHeaderWords>;
static_assert(sizeof(SampleHeader) == sizeof(SampleHeaderWords));

using SectionSetWords = std::array<std::uint64_t, sizeof(SectionSet) / sizeof(std::uint64_t)>;

struct ThreadStart {
  void* (*function)(void*) = nullptr;
  void* argument = nullptr;
};

struct ThreadRecord {
  // From the creating thread.
  ThreadStart start;
  std::size_t stack_bytes = 0;
  bool inherits_own_signal_blocked = false;
  Nanoseconds created_at = 0;

  // From the thread, before it first asks for attention.
  pid_t tid = 0;
  Nanoseconds started_at = 0;
  AddressRange stack;  // If the stack pointer is in here, all above it is readable.
  int exit_rounds = 0;

  // From the thread, before it hands the record over.
  Nanoseconds ended_at = 0;
  Usage final_usage;
  std::array<char, kThreadNameBytes> final_name{};

  // A thread may wait briefly for the collector to read what only /proc shows.
  FutexWord awaits_collector{0};

  // From the handler.
  std::atomic<std::int64_t> lost_samples{0};
  std::atomic<std::int64_t> voluntary_switches{0};
  std::atomic<std::int64_t> involuntary_switches{0};
  std::atomic<std::int64_t> minor_faults{0};
  std::atomic<std::int64_t> major_faults{0};
  std::atomic<bool> nudge_met_transfer{false};
  std::int64_t walks = 0;
  Address last_wait = 0;                   // Where its t_last_wait is, on a CPU that keeps one.
  std::atomic<Nanoseconds> put_off_ns{0};  // Of the ticks skipped since its last, slow walk.
  TickHistory ticks;

  // From the collector.
  WatchedLocks watched_locks;
  std::atomic<Nanoseconds> task_clock_period{0};  // 0 without one.
  std::atomic<bool> is_nudged{false};             // Then ticks take no samples.
  std::atomic<Nanoseconds> nudged_at{0};
  std::atomic<Nanoseconds> cpu_at_nudge_ns{0};
  std::atomic<bool> nudge_is_on_its_way{false};  // The handler clears it.

  CpuTimer timer;
  CollectionMeter collection;
  PathState path;
  std::atomic<unsigned> attention_flags{0};
  ThreadRecord* next_wanting_attention = nullptr;

  // The handler's own.
  Usage previous_usage;
  TickTime previous_ticks;
  ModeFinder modes;
  Nanoseconds lost_ns = 0;
  Nanoseconds rest_owed_ns = 0;
  std::uint32_t previous_unload_count = 0;
  bool previous_complete = false;
  std::size_t previous_depth = 0;

  // Left unset: only the pages that deep stacks reach become resident. The ring is first, since
  // every thread touches its start.
  Ring<kRingWords> ring;
  std::array<Address, kMostFrames> frames;
  std::array<Address, kMostFrames> previous_frames;  // Outermost first.
};

// False outside the functions of SAMPLER_COLLECT_IN, if it is set.
inline bool IsCollected(const ThreadRecord* record) {
  return !g_sampling.collects_inside_probes || (record != nullptr && record->collection.inside());
}

// The calling thread's record; null if it is not sampled.
inline constinit thread_local ThreadRecord* t_record = nullptr;

}  // namespace sampler::runtime
