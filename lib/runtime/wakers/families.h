// The families of wakers. Private to this folder.
#pragma once

#include <cerrno>

#include "runtime/probes/patch/redirect.h"
#include "runtime/sampling/handoffs.h"

namespace sampler::runtime {

void FollowLocks();
void FollowDescriptors();
void FollowChildren();
void FollowOpenMp();

void FollowInGlibc(Redirect redirect);
void FollowInLibgomp(Redirect redirect);

inline WaitEnd EndByError(int error) {
  if (error == 0 || error == EOWNERDEAD) return WaitEnd::kWoken;
  return error == ETIMEDOUT ? WaitEnd::kTimedOut : WaitEnd::kFailed;
}

// The last to arrive wakes the others, so each offers its token and then takes any later one.
inline HandoffWait ArriveAtBarrier(Address key) {
  Offer(key);
  return HandoffWait(key);
}

// A thread may reach the next round before a slow one has left this. So rounds take turns with two
// keys, which lie inside the barrier.
inline Address KeyOfRound(Address barrier, unsigned round) {
  return barrier + (round % 2 == 0 ? 2 : 4);
}

}  // namespace sampler::runtime
