// Picks the calls that are kept with their stacks, and hands them to the collector.
#pragma once

#include <functional>
#include <span>

#include "runtime/probes/hit/thread_calls.h"

namespace sampler::runtime {

// A record in a thread's ring. Its frames follow, innermost first.
struct KeptCall {
  enum Reason : std::uint8_t {
    kFirst,
    kSampled,
    kEnded,  // A timed call has ended that was kept at its start, or is among the slowest.
  };

  Nanoseconds time = 0;
  std::int64_t stands_for = 0;  // How many calls a sampled one was picked from.
  Ticks length = 0;
  std::uint32_t probe = 0;
  std::uint32_t serial = 0;  // The same at a call's start and end; 0 if its start wasn't kept.
  std::int32_t core = 0;
  std::uint16_t depth = 0;
  Reason reason = kFirst;
  bool complete = false;
};

// Whether an ending call's stack can still be walked.
enum class Frames : bool { kOverwritten, kIntact };

// Both are called aside. The first is for a call whose countdown ran out: it sets a new one, and
// returns the kept call's serial.
SAMPLER_SIGNAL_SAFE std::uint32_t KeepStartOfCall(ThreadCalls& thread, Probe& probe,
                                                  const CallPlace& place);
SAMPLER_SIGNAL_SAFE void KeepEndOfCall(ThreadCalls& thread, const OpenCall& call, Ticks length,
                                       Frames frames);

// For the collector: visits the calls that have come, oldest first.
using KeptCallVisitor = std::function<void(const KeptCall&, std::span<const Address> frames)>;
void TakeKeptCalls(ThreadCalls& thread, const KeptCallVisitor& visit);

// Together, they let the next calls be the first and slowest again.
void RestartKeeping(ThreadCalls& thread);
void RestartKeeping(Probe& probe);

}  // namespace sampler::runtime
