// What the allocators' functions are redirected to, by the shape of their arguments.
//
// One of these functions may call another, as operator new does malloc. Each counts down, and a
// sample of the outer one is dropped if an inner one has counted meanwhile. So a block has one
// chance, in the innermost, and no state is left behind when new throws.
#pragma once

#include <cstdint>

#include "runtime/probes/patch/redirect.h"

namespace sampler::runtime {

enum class AllocatorShape : std::uint8_t {
  kSize,                 // malloc(size), and all that only have more arguments after it
  kAlignmentSize,        // memalign(alignment, size)
  kCountSize,            // calloc(count, size)
  kResultAlignmentSize,  // posix_memalign(&block, alignment, size)
  kBlockSize,            // realloc(block, size)
  kBlockCountSize,       // reallocarray(block, count, size)
  kText,                 // strdup(text)
  kTextLength,           // strndup(text, length)
  kFree,                 // free(block)
};

// After StartHeapEvents.
Redirect RedirectAllocator(std::string_view symbol, AllocatorShape shape);

}  // namespace sampler::runtime
