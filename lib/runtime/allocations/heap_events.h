// Carries what happens to sampled blocks and to mappings from the host's threads to the collector.
// All threads share one queue, so its order is that in which things happened.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "runtime/allocations/sampled_addresses.h"
#include "runtime/counters/thread_sections.h"
#include "runtime/sys/clock.h"

namespace sampler::runtime {

struct HeapEvent {
  enum Kind : std::uint8_t {
    kBirth,
    kDeath,
    kRevival,  // A realloc failed, after we had told of its block's death.
    kMap,
    kReserve,
    kUnmap,
    kRemap,
    kAllowAccess,
    kForbidAccess,
  };

  Nanoseconds time = 0;  // Each event has another.
  AddressRange range;
  AddressRange old_range;      // Of kRemap.
  std::uint64_t mean_gap = 0;  // Of kBirth.
  Nanoseconds died_at = 0;     // Of kRevival.
  pid_t tid = 0;
  std::int32_t core = 0;
  std::uint32_t depth = 0;
  Kind kind = kBirth;
  bool complete = false;
  bool has_sections = false;
  bool is_paused = false;
};

inline constinit SampledAddresses g_sampled_addresses;

// Returns false without memory.
bool StartHeapEvents(std::uint64_t mean_gap);
void StopHeapEvents();

// A forked child starts with no block, and is stopped unless it is profiled.
void RestartHeapEventsInChild(bool is_profiled);

// False in a child of vfork or of a bare clone, too.
bool ProcessTakesHeapEvents();

// Keeps g_sampled_addresses in step. Returns the event's time, or 0 if it wasn't sent, as the death
// of a block that is no sample isn't. Signals must be blocked.
Nanoseconds SendHeapEvent(HeapEvent event, const SectionSet& sections = {},
                          std::span<const Address> frames = {});

// The rest is for the collector.
using HeapEventVisitor =
    std::function<void(const HeapEvent&, const SectionSet&, std::span<const Address> frames)>;

// TakeHeapEvents takes as many as there were at this call.
std::size_t MeasureHeapEvents();
void TakeHeapEvents(std::size_t measured, const HeapEventVisitor& visit);

// Takes all events, and then runs `work` while none is sent. It may change g_sampled_addresses.
void WhileNoHeapEventComes(const HeapEventVisitor& visit, const std::function<void()>& work);

// How many found no room, in all.
std::int64_t LostHeapEvents();

}  // namespace sampler::runtime
