// From version 2.41 on, glibc makes every system call that is a cancellation point through a few
// shared static functions, which we call gates. They are no part of a stack: their time belongs to
// read or poll, as it does with other versions. They also hide the call's number from its code.
//
// A stripped libc doesn't name them, so they are found by following calls from pause(), the first
// time that they matter. All signals must be blocked.
#pragma once

#include <optional>

#include "runtime/arch/registers.h"
#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// To be called at load.
void PrepareToFindSyscallGates();

SAMPLER_SIGNAL_SAFE bool IsInSyscallGate(Address code);

// The number of the system call whose instruction ends at the frame's kPc, if that can be told.
SAMPLER_SIGNAL_SAFE std::optional<long> SyscallNumberAt(const Registers& frame);

// Whether this libc makes its calls in neither of the two ways that we know.
bool SyscallsAreMadeInAnUnknownWay();

}  // namespace sampler::runtime
