// Where the allocators' functions lie, and which of them could not be redirected. It only grows,
// and a forked child goes on with it.
#pragma once

#include <span>
#include <string>

#include "runtime/probes/patch/redirect.h"
#include "runtime/sys/clock.h"

namespace sampler::runtime {

// For Redirect::report.
void NoteAllocatorFunction(const RedirectOutcome& outcome);
void NoteMappingFunction(const RedirectOutcome& outcome);

// Whether the code is in glibc, or in a library that is nothing but an allocator.
bool IsInAllocatorLibrary(Address code);

// For the collector. The frames, innermost first, from the caller of the allocator on.
std::span<const Address> FromCallerOfAllocator(std::span<const Address> frames, Nanoseconds time);

// The first of each kind, as "malloc in libc.so.6: the reason"; null if there was none.
const std::string* AllocatorProblem();
const std::string* MappingProblem();

}  // namespace sampler::runtime
