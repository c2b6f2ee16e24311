// One thread's memory for its tallies. It only grows, and is freed whole when the thread has gone.
#pragma once

#include <atomic>
#include <cstddef>
#include <new>

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Whether some thread has found no memory, so that counts may be too low.
extern constinit std::atomic<bool> g_tallies_lacked_memory;

class SheetMemory {
 public:
  // Zeroed, and resident only once touched; null without memory. Signals must be blocked.
  SAMPLER_SIGNAL_SAFE void* Allocate(std::size_t bytes);

  template <typename Object>
  Object* New() {
    void* place = Allocate(sizeof(Object));
    return place != nullptr ? new (place) Object : nullptr;
  }

  // This object may lie in that memory itself.
  void FreeAll();

 private:
  struct Chunk;

  Chunk* newest_ = nullptr;
  std::byte* unused_ = nullptr;
  std::size_t unused_bytes_ = 0;
};

}  // namespace sampler::runtime
