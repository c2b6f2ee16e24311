// The private heap behind the library's operator new and malloc. It never touches the host's.
//
// There are two arenas. What the collector allocates is dropped whole in a forked child, since the
// fork may have caught the collector halfway through any change. What host threads allocate
// (settings, for one) lives on in the child. Neither may be used from a signal handler.
#pragma once

#include <cstddef>

namespace sampler::runtime {

inline constinit thread_local bool t_is_collector = false;

// Null when out of memory.
void* HeapAllocate(std::size_t bytes);
void* HeapReallocate(void* block, std::size_t bytes);
void HeapFree(void* block);

void LockHeapForFork();
void UnlockHeapAfterFork();
void DropCollectorsHeap();

}  // namespace sampler::runtime
