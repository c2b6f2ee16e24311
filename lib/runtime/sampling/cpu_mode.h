// Whether a sample stands for user or for system time, and what took the thread into the kernel.
#pragma once

#include <ucontext.h>

#include <array>
#include <cstdint>
#include <optional>

#include "runtime/sys/annotations.h"
#include "runtime/sys/clock.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// From kFirstCall on, the system calls by their numbers.
enum class CpuMode : std::int16_t {
  kUnknown = -1,
  kUser,
  kSpinning,  // In user mode too.
  kSystem,    // For no cause that shows, such as an interrupt.
  kPageFault,
  kSomeCall,
  kFirstCall,
  kEnd = 1024,
};

// Time as the kernel books it: each tick goes whole to the mode that it found the thread in.
struct TickTime {
  Nanoseconds user_ns = 0;
  Nanoseconds system_ns = 0;
};

// The calling thread's since `previous`, which it advances.
SAMPLER_SIGNAL_SAFE TickTime TakeNewTicks(TickTime& previous);

// One for each thread.
class ModeFinder {
 public:
  // The mode of the last of these ticks, which sent the signal. `has_faulted` says whether the
  // thread had a page fault during them.
  SAMPLER_SIGNAL_SAFE CpuMode ModeOfLastTick(const TickTime& ticks, bool has_faulted,
                                             const ucontext_t& context);

  // For a sample of user time.
  SAMPLER_SIGNAL_SAFE bool IsSpinning(const ucontext_t& context);

 private:
  struct Place {
    Address pc = 0;
    std::optional<bool> spins;
  };
  static constexpr std::size_t kPlaces = 16;

  std::array<Place, kPlaces> places_{};
  Nanoseconds system_owed_ns_ = 0;  // What the clocks have counted of late, and no sample shows.
};

}  // namespace sampler::runtime
