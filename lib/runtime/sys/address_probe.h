// Asks the kernel whether a system call would fail with EFAULT. Unlike safe_read.h, this is cheap
// and no sandbox denies it, but another thread may unmap the memory at once. Signal-safe.
#pragma once

#include <algorithm>
#include <cerrno>

#include "runtime/sys/safe_read.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {

// Whether `probe` holds for a word in each page of the range, which is at least a word long.
template <typename Probe>
bool ProbeEachPage(Address start, std::size_t bytes, const Probe& probe) {
  const std::size_t last_word = bytes - sizeof(SignalMask);
  for (std::size_t offset = 0; offset < last_word; offset += kSmallestPageBytes) {
    if (!probe(start + offset)) return false;
  }
  return probe(start + last_word);
}

template <typename T>
bool CanRead(const T* object) {
  // The kernel reads the mask before it refuses the operation.
  constexpr int kNoOperation = -1;
  return object != nullptr && ProbeEachPage(AddressOf(object), sizeof(T), [](Address word) {
           return Syscall(SYS_rt_sigprocmask, kNoOperation, word, nullptr, sizeof(SignalMask)) !=
                  -EFAULT;
         });
}

// Destroys what is there.
inline bool CanOverwrite(Address start, std::size_t bytes) {
  return ProbeEachPage(start, bytes, [](Address word) {
    return Syscall(SYS_rt_sigpending, word, sizeof(SignalMask)) != -EFAULT;
  });
}

// Stores a result as a system call would. Returns 0 or -EFAULT.
template <typename T>
long StoreIfWanted(T* destination, const T& value) {
  if (destination == nullptr) return 0;
  if (!CanOverwrite(AddressOf(destination), sizeof(T))) return -EFAULT;
  *destination = value;
  return 0;
}

}  // namespace sampler::runtime
