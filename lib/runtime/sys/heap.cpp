#include "runtime/sys/heap.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>
#include <new>

#include "base/units.h"
#include "runtime/sys/futex.h"
#include "runtime/sys/pages.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kAlignment = 16;
constexpr std::size_t kChunkBytes = 256 * base::kKiB;
constexpr std::size_t kLargestSmallBlock = 128 * base::kKiB;

// Small blocks come in eight sizes for each power of two, so little is lost to rounding.
constexpr unsigned kSizeStepBits = 3;
constexpr std::size_t kSizeClasses = (std::bit_width(kLargestSmallBlock) + 1U) << kSizeStepBits;

std::size_t RoundUpBlockSize(std::size_t bytes) {
  const std::size_t step = std::max(kAlignment, std::bit_floor(bytes) >> kSizeStepBits);
  return (bytes + step - 1) / step * step;
}

std::size_t SizeClass(std::size_t rounded_bytes) {
  const auto power = static_cast<unsigned>(std::bit_width(rounded_bytes)) - 1;
  const std::size_t step =
      (rounded_bytes - std::bit_floor(rounded_bytes)) >> (power - kSizeStepBits);
  return (std::size_t{power} << kSizeStepBits) + step;
}

class Arena;

struct alignas(kAlignment) BlockHeader {
  std::size_t bytes;  // With this header.
  union {
    Arena* owner;
    BlockHeader* next_free;
  };
};

// The start of each mapping: a chunk of small blocks, or one large block.
struct alignas(kAlignment) Region {
  Region* previous;
  Region* next;
  std::size_t bytes;
};

class Arena {
 public:
  BlockHeader* Allocate(std::size_t bytes) {
    const std::lock_guard hold(mutex);
    const bool large = bytes > kLargestSmallBlock;
    if (!large) bytes = RoundUpBlockSize(bytes);
    void* memory = large ? MapRegion(bytes) : TakeSmall(bytes);
    return memory == nullptr ? nullptr : new (memory) BlockHeader{bytes, {this}};
  }

  void Free(BlockHeader* block) {
    const std::lock_guard hold(mutex);
    if (block->bytes > kLargestSmallBlock) {
      UnmapRegion(reinterpret_cast<Region*>(block) - 1);
      return;
    }
    BlockHeader*& list = free_lists_[SizeClass(block->bytes)];
    block->next_free = list;
    list = block;
  }

  void DropEverything() {
    while (regions_ != nullptr) UnmapRegion(regions_);
    free_lists_ = {};
    unused_bytes_ = 0;
  }

  Mutex mutex;

 private:
  void* TakeSmall(std::size_t bytes) {
    BlockHeader*& list = free_lists_[SizeClass(bytes)];
    if (BlockHeader* block = list) {
      list = block->next_free;
      return block;
    }
    if (unused_bytes_ < bytes) {
      void* chunk = MapRegion(kChunkBytes - sizeof(Region));
      if (chunk == nullptr) return nullptr;
      unused_ = static_cast<std::byte*>(chunk);
      unused_bytes_ = kChunkBytes - sizeof(Region);
    }
    unused_bytes_ -= bytes;
    return unused_ + unused_bytes_;
  }

  void* MapRegion(std::size_t usable_bytes) {
    const std::size_t bytes = usable_bytes + sizeof(Region);
    void* pages = MapPages(bytes);
    if (pages == nullptr) return nullptr;
    auto* region = new (pages) Region{nullptr, regions_, bytes};
    if (regions_ != nullptr) regions_->previous = region;
    regions_ = region;
    return region + 1;
  }

  void UnmapRegion(Region* region) {
    if (region->next != nullptr) region->next->previous = region->previous;
    (region->previous != nullptr ? region->previous->next : regions_) = region->next;
    UnmapPages(region, region->bytes);
  }

  std::array<BlockHeader*, kSizeClasses> free_lists_{};
  Region* regions_ = nullptr;
  std::byte* unused_ = nullptr;
  std::size_t unused_bytes_ = 0;
};

constinit Arena g_host_arena;
constinit Arena g_collector_arena;

BlockHeader* HeaderOf(void* block) { return static_cast<BlockHeader*>(block) - 1; }

}  // namespace

// Never inlined: the test of signal safety looks for calls to these by name.
[[gnu::noinline]] void* HeapAllocate(std::size_t bytes) {
  Arena& arena = t_is_collector ? g_collector_arena : g_host_arena;
  BlockHeader* header = arena.Allocate(bytes + sizeof(BlockHeader));
  return header == nullptr ? nullptr : header + 1;
}

[[gnu::noinline]] void HeapFree(void* block) {
  if (block != nullptr) HeaderOf(block)->owner->Free(HeaderOf(block));
}

void* HeapReallocate(void* block, std::size_t bytes) {
  void* moved = HeapAllocate(bytes);
  if (moved == nullptr || block == nullptr) return moved;
  std::memcpy(moved, block, std::min(bytes, HeaderOf(block)->bytes - sizeof(BlockHeader)));
  HeapFree(block);
  return moved;
}

void LockHeapForFork() {
  g_host_arena.mutex.lock();
  g_collector_arena.mutex.lock();
}

void UnlockHeapAfterFork() {
  g_collector_arena.mutex.unlock();
  g_host_arena.mutex.unlock();
}

void DropCollectorsHeap() { g_collector_arena.DropEverything(); }

}  // namespace sampler::runtime
