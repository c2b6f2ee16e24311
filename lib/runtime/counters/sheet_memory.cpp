#include "runtime/counters/sheet_memory.h"

#include <algorithm>
#include <utility>

#include "base/units.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/per_process.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kAlignment = 64;
constexpr std::size_t kChunkBytes = 32 * base::kKiB;

}  // namespace

SAMPLER_PER_PROCESS std::atomic<bool> g_tallies_lacked_memory{false};

struct alignas(kAlignment) SheetMemory::Chunk {
  Chunk* older;
  std::size_t bytes;
};

void* SheetMemory::Allocate(std::size_t bytes) {
  bytes = (bytes + kAlignment - 1) / kAlignment * kAlignment;
  if (bytes > unused_bytes_) {
    const std::size_t chunk_bytes = std::max(kChunkBytes, sizeof(Chunk) + bytes);
    void* pages = MapPages(chunk_bytes);
    if (pages == nullptr) {
      g_tallies_lacked_memory = true;
      return nullptr;
    }
    newest_ = new (pages) Chunk{newest_, chunk_bytes};
    if (chunk_bytes > kChunkBytes) return newest_ + 1;
    unused_ = reinterpret_cast<std::byte*>(newest_ + 1);
    unused_bytes_ = chunk_bytes - sizeof(Chunk);
  }
  unused_bytes_ -= bytes;
  return std::exchange(unused_, unused_ + bytes);
}

void SheetMemory::FreeAll() {
  for (Chunk* chunk = newest_; chunk != nullptr;) {
    const Chunk freed = *chunk;
    UnmapPages(std::exchange(chunk, freed.older), freed.bytes);
  }
}

}  // namespace sampler::runtime
