// What glibc keeps around a thread's pointer: its control block on one side, and its thread-local
// variables on the other. For a pthread, all of that lies just above the stack.
#pragma once

#include <cstddef>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

inline Address ThreadPointer() { return AddressOf(__builtin_thread_pointer()); }

// Enough for all that libc and we reach through the pointer.
std::size_t BytesBelowThreadPointer();

// No less than lies there in any thread. The first call must be made at load.
std::size_t BytesAboveThreadPointer();

// Gives zeroed memory what compiled code expects at a thread's pointer.
void FillControlBlock(void* thread_pointer);

// Whether the address lies in the control block of some pthread.
bool IsInThreadControlBlock(Address address);

}  // namespace sampler::runtime
