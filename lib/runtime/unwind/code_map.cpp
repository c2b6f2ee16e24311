#include "runtime/unwind/code_map.h"

#include <elf.h>

#include <algorithm>

#include "runtime/sys/pages.h"
#include "runtime/sys/signal_mask.h"
#include "runtime/unwind/rule_cache.h"

namespace sampler::runtime {
namespace {

// The first block serves nearly every process. The others are mapped as they are needed.
constexpr std::size_t kMappingsPerBlock = 256;
constexpr std::size_t kMostBlocks = 256;

constinit std::array<Mapping, kMappingsPerBlock> g_first_mappings{};
constinit std::array<Mapping*, kMostBlocks> g_mapping_blocks{g_first_mappings.data()};
constinit std::atomic<std::size_t> g_mappings_used{0};
constinit std::atomic<void*> g_unretired_handle{nullptr};  // Its closer didn't get the lock.
constinit std::uint64_t g_last_mapping_serial = 0;

Mapping& MappingAt(std::size_t index) {
  return g_mapping_blocks[index / kMappingsPerBlock][index % kMappingsPerBlock];
}

template <typename Visit>
void ForEachMapping(Visit visit) {
  for (std::size_t index = 0, used = g_mappings_used; index < used; ++index)
    visit(MappingAt(index));
}

// Null if there is no room.
Mapping* AddMapping() {
  if (g_mappings_used == kMostBlocks * kMappingsPerBlock) return nullptr;
  Mapping*& block = g_mapping_blocks[g_mappings_used / kMappingsPerBlock];
  if (block == nullptr) block = static_cast<Mapping*>(MapPages(sizeof g_first_mappings));
  return block == nullptr ? nullptr : &MappingAt(g_mappings_used++);
}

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
  for (std::size_t index = 0; index < g_mappings_used; ++index) {
    Mapping& mapping = MappingAt(index);
    const Nanoseconds unloaded_at = mapping.unloaded_at.load(std::memory_order_acquire);
    if (unloaded_at == 0) free_entry = &mapping;
    if (unloaded_at != kNever) continue;
    if (mapping.object == object) return true;
    // glibc unloads some libraries without dlclose.
    const AddressRange known = mapping.object.range;
    if (known.start < object.range.end && object.range.start < known.end) Retire(mapping);
  }
  if (free_entry == nullptr) free_entry = AddMapping();
  if (free_entry == nullptr) return false;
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
  bool is_any_gone = false;
  ForEachMapping(
      [&](const Mapping& mapping) { is_any_gone = is_any_gone || may_be_gone(mapping); });
  if (!is_any_gone) return;

  const SignalsBlocked blocked;
  const UnwinderLock lock;
  if (!lock.held()) {
    g_unretired_handle = handle;
    return;
  }
  ForEachMapping([&](Mapping& mapping) {
    if (may_be_gone(mapping)) Retire(mapping);
  });
}

bool HasMapping(void* handle) {
  bool found = false;
  ForEachMapping([&](const Mapping& mapping) {
    found =
        found || (mapping.unloaded_at == kNever && mapping.object.link_map == AddressOf(handle));
  });
  return found;
}

const Mapping* FindMapping(Address address, Nanoseconds time) {
  const Mapping* found = nullptr;
  ForEachMapping([&](const Mapping& mapping) {
    const Nanoseconds unloaded_at = mapping.unloaded_at.load(std::memory_order_acquire);
    if (unloaded_at < time || !mapping.object.range.Contains(address)) return;
    if (found == nullptr || unloaded_at < found->unloaded_at) found = &mapping;
  });
  return found;
}

void ReleaseMappingsUnloadedBefore(Nanoseconds time) {
  if (void* handle = g_unretired_handle.exchange(nullptr)) RetireUnloadedMappings(handle);
  ForEachMapping([&](Mapping& mapping) {
    const Nanoseconds unloaded_at = mapping.unloaded_at;
    if (unloaded_at != 0 && unloaded_at < time) mapping.unloaded_at = 0;
  });
}

}  // namespace sampler::runtime
