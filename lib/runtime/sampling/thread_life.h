// Starts and ends the sampling of a host thread.
#pragma once

#include <cstddef>

#include "runtime/sampling/thread_record.h"

namespace sampler::runtime {

// `await_collector_at_start` holds each new thread until its perf counters are open.
bool PrepareThreadSampling(bool await_collector_at_start);

// Samples the calling thread from now on, unless that is so already. Without the creator's
// knowledge of its stack, reads of it are slower.
void AttachCurrentThread();

// The same for the one thread of a forked child.
void AttachForkedThread();

// For the creator of a thread: start it with SampledThreadEntry and this record as its argument,
// or give the record back if it doesn't start. Null if the thread can't be sampled.
ThreadRecord* PrepareNewThread(ThreadStart start, std::size_t stack_bytes, bool own_signal_blocked);
void* SampledThreadEntry(void* record);

// glibc calls this by itself, except for a thread that leaves by a raw system call.
void DetachCurrentThread();

}  // namespace sampler::runtime
