// The functions by which threads wait for and wake each other. For the critical path their entries
// are redirected, so that tokens pass through them (sampling/handoffs.h). Otherwise they stay as
// they are.
#pragma once

#include "format/settings.h"
#include "runtime/recording/notes.h"

namespace sampler::runtime {

// Before StartProbes.
void FollowWakers(const format::Settings& settings);

// Once the first thread is sampled. `start` is the profile's time 0.
void BeginPathOfProcess(std::int64_t start);

void NoteUnfollowedWakers(Notes& notes);

// For a futex call through libc's syscall(), which is `original`.
using SyscallFunction = long (*)(long, long, long, long, long, long, long);
long FollowFutexCall(long word, long operation, long c, long d, long e, long f,
                     SyscallFunction original);

}  // namespace sampler::runtime
