// The files that sampled code came from.
//
// A library may be gone before the collector sees its samples, so the handler describes each one
// when it first meets it, and an unloaded one stays here until the collector has caught up.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "runtime/sys/annotations.h"
#include "runtime/sys/clock.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/unwind/unwinder_lock.h"

namespace sampler::runtime {

struct Mapping {
  static constexpr std::size_t kLongestPath = 1024;
  static constexpr std::size_t kLongestBuildId = 64;

  // 0 while the entry is free, and kNever while the file is loaded.
  std::atomic<Nanoseconds> unloaded_at{0};
  LoadedObject object;
  Address bias = 0;
  std::uint64_t serial = 0;  // Never reused, unlike the entry.
  std::size_t build_id_size = 0;
  std::array<unsigned char, kLongestBuildId> build_id{};
  std::array<char, kLongestPath> path{};  // As the loader had it: perhaps relative, or empty.
};

// False if the table is full.
SAMPLER_SIGNAL_SAFE bool RegisterMapping(const UnwinderLock& lock, const LoadedObject& object);

// Whether any stack has passed through the library that dlopen gave this handle for.
bool HasMapping(void* handle);

// To be called after dlclose(handle). Drops the rules of whatever may have gone.
void RetireUnloadedMappings(void* handle);

// Changes whenever an address may have changed its meaning.
inline constinit std::atomic<std::uint32_t> g_unload_count{0};

// For the collector: what was at an address at that time, or null.
const Mapping* FindMapping(Address address, Nanoseconds time);

// For the collector, once it has read all samples from before `time`.
void ReleaseMappingsUnloadedBefore(Nanoseconds time);

}  // namespace sampler::runtime
