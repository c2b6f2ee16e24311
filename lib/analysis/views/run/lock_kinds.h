// Which waits are for locks, and for what kind.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

struct LockKind {
  std::string_view name;
  // False for a semaphore or futex, on which a thread may as well be waiting for work.
  bool is_exclusive = true;
  // False where each waiter sleeps on a word of its own, which says nothing of the lock.
  bool has_address = true;
};

inline constexpr LockKind kReadWriteLock{"read-write lock"};

// For each sample: null unless it waits for a lock, a semaphore or a futex.
std::vector<const LockKind*> LockKindsOfSamples(const Profile& profile);

}  // namespace sampler
