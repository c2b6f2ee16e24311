#include "runtime/unwind/code_map.h"

#include <elf.h>

#include <algorithm>
#include <span>

#include "runtime/sys/signal_mask.h"
#include "runtime/unwind/rule_cache.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kMostMappings = 1024;

constinit std::array<Mapping, kMostMappings> g_mappings{};
constinit std::atomic<std::size_t> g_mappings_used{0};
constinit std::atomic<void*> g_unretired_handle{nullptr};  // Its closer didn't get the lock.
constinit std::uint64_t g_last_mapping_serial = 0;

std::span<Mapping> UsedMappings() { return {g_mappings.data(), g_mappings_used.load()}; }

void Describe(const LoadedObject& object, Mapping& mapping) {
  mapping.object = object;
  mapping.bias = LoadBias(object);
  mapping.serial = ++g_last_mapping_serial;
  CopyLoadedPath(object, mapping.path);
  const AddressRange id = FindLoadedNote(object, "GNU", NT_GNU_BUILD_ID).value_or(AddressRange{});
  mapping.build_id_size = SafeCopy(mapping.build_id.data(), id.start,
                                   std::min(id.end - id.start, mapping.build_id.size()));
  mapping.unloaded_at.store(kNever, std::memory_order_release);
}

void Retire(Mapping& mapping) {
  g_rule_cache.Forget(mapping.object.range);
  mapping.unloaded_at = Now();
  ++g_unload_count;
}

}  // namespace

bool RegisterMapping(const UnwinderLock& /*lock*/, const LoadedObject& object) {
  Mapping* free_entry = nullptr;
  for (Mapping& mapping : UsedMappings()) {
    const Nanoseconds unloaded_at = mapping.unloaded_at.load(std::memory_order_acquire);
    if (unloaded_at == 0) free_entry = &mapping;
    if (unloaded_at != kNever) continue;
    if (mapping.object == object) return true;
    // glibc unloads some libraries without dlclose.
    const AddressRange known = mapping.object.range;
    if (known.start < object.range.end && object.range.start < known.end) Retire(mapping);
  }
  if (free_entry == nullptr) {
    if (g_mappings_used == kMostMappings) return false;
    free_entry = &g_mappings[g_mappings_used++];
  }
  Describe(object, *free_entry);
  return true;
}

void RetireUnloadedMappings(void* handle) {
  // Another thread may already have loaded a look-alike in the handle's place, so that one goes
  // even if it seems to be there still.
  const auto may_be_gone = [&](const Mapping& mapping) {
    return mapping.unloaded_at.load(std::memory_order_acquire) == kNever &&
           (mapping.object.link_map == AddressOf(handle) ||
            FindLoadedObject(mapping.object.range.start) != mapping.object);
  };
  const std::span<Mapping> mappings = UsedMappings();
  if (std::none_of(mappings.begin(), mappings.end(), may_be_gone)) return;

  const SignalsBlocked blocked;
  const UnwinderLock lock;
  if (!lock.held()) {
    g_unretired_handle = handle;
    return;
  }
  for (Mapping& mapping : UsedMappings()) {
    if (may_be_gone(mapping)) Retire(mapping);
  }
}

const Mapping* FindMapping(Address address, Nanoseconds time) {
  const Mapping* found = nullptr;
  for (const Mapping& mapping : UsedMappings()) {
    const Nanoseconds unloaded_at = mapping.unloaded_at.load(std::memory_order_acquire);
    if (unloaded_at < time || !mapping.object.range.Contains(address)) continue;
    if (found == nullptr || unloaded_at < found->unloaded_at) found = &mapping;
  }
  return found;
}

void ReleaseMappingsUnloadedBefore(Nanoseconds time) {
  if (void* handle = g_unretired_handle.exchange(nullptr)) RetireUnloadedMappings(handle);
  for (Mapping& mapping : UsedMappings()) {
    const Nanoseconds unloaded_at = mapping.unloaded_at;
    if (unloaded_at != 0 && unloaded_at < time) mapping.unloaded_at = 0;
  }
}

}  // namespace sampler::runtime
