// The functions that a heap profile redirects.
#pragma once

#include <vector>

#include "runtime/probes/patch/redirect.h"

namespace sampler::runtime {

// malloc and its relatives, operator new and delete, and the allocators' own names for them.
std::vector<Redirect> AllocatorRedirects();

// mmap and its relatives.
std::vector<Redirect> MappingRedirects();

}  // namespace sampler::runtime
