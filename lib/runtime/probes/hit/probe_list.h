// Every probe of the process. The list only grows, and a forked child goes on with it.
//
// This folder is what runs when a probed function is called. It is compiled without vector
// instructions, and does all that needs more through RunAside (thread_calls.h).
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

#include "runtime/counters/sheet.h"
#include "runtime/sys/clock.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// What the user asked for. Each of these counts the calls too.
enum ProbeAction : unsigned {
  kCountCalls = 1U << 0,
  kTimeCalls = 1U << 1,
  kCollectInside = 1U << 2,
  kSnapshotBefore = 1U << 3,
  kSnapshotAfter = 1U << 4,
  kActionsOnReturn = kTimeCalls | kCollectInside | kSnapshotAfter,
};

// Why the probes themselves watch a function.
enum class Watch : std::uint8_t {
  kNone,
  kLoader,       // It runs a new library's constructors.
  kLongJump,     // It ends calls that never return.
  kUnwound,      // It is called once such calls are off the stack.
  kReadsCaller,  // It acts by its return address, as dlopen does.
  kBacktrace,
};

inline constexpr std::size_t kKeptFirstCalls = 10;
inline constexpr std::size_t kKeptSampledCalls = 20;
inline constexpr std::size_t kKeptSlowestCalls = 5;

struct Probe {
  std::uint32_t index = 0;
  unsigned actions = 0;
  Watch watch = Watch::kNone;
  bool instrumented = false;
  bool called_by_runtime = false;   // So its callers must be checked.
  std::atomic<Address> address{0};  // 0 once another module has taken an instrumented one's place.
  Address first_address = 0;
  Nanoseconds added_at = 0;

  // Decide which calls are kept, for all threads.
  std::atomic<Ticks> slow_ticks{0};
  std::array<std::atomic<Ticks>, kKeptSlowestCalls> slowest_ticks{};
  std::atomic<std::size_t> first_calls{0};

  std::string name;  // Empty if the collector is to look it up.
  std::string module;
  std::string caveat;
  std::atomic<const char*> problem{nullptr};  // Never freed.
  std::atomic<bool> listed{true};             // In the profile.
};

struct ProbeList {
  Probe* storage = nullptr;
  std::atomic<Probe*>* entries = nullptr;  // Null for a moment while one is added.
  std::uint32_t capacity = 0;

  AddressRange own_code;
  std::atomic<pid_t> process{0};  // The one that records; a child of vfork doesn't.
  std::atomic<bool> was_full{false};
  std::atomic<bool> lost_kept_calls{false};

  // What the layers above do for probes. They are called aside.
  void* loader_stack_top = nullptr;  // For the first, which needs a large one.
  void (*probe_new_modules)(void*) = nullptr;
  void (*take_snapshot)() = nullptr;

  std::uint32_t size() const { return g_call_tally_count.load(std::memory_order_acquire); }
  Probe* operator[](std::uint32_t index) const {
    return entries[index].load(std::memory_order_acquire);
  }

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (std::uint32_t index = 0; index < size(); ++index) {
      if (Probe* probe = (*this)[index]) visit(*probe);
    }
  }

  bool Reserve(std::uint32_t most_probes);

  // Signal-safe. A probe for the caller to fill in and then Publish. Null if there is no room.
  Probe* Add();
  void Publish(Probe& probe) const { entries[probe.index] = &probe; }

  // For the probes that other threads were adding at the fork.
  void FillGapsInChild() const;
};

inline constinit ProbeList g_probes;

}  // namespace sampler::runtime
