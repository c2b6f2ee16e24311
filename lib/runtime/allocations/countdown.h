// Chooses the allocations to sample. Each thread counts down a gap of bytes that is drawn from an
// exponential distribution, so a block's chance depends on its size alone, whatever came before.
//
// All of it is in integers: the host may watch its floating-point flags, or trap on them.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

#include "runtime/sys/random.h"

namespace sampler::runtime {

inline constexpr std::uint64_t kEveryAllocation = 1;

// The mean of the gaps that are drawn from now on. 0 while nothing is sampled.
inline constinit std::atomic<std::uint64_t> g_mean_gap{0};

// -ln(random / 2^64) times the mean.
constexpr std::uint64_t ExponentialGap(std::uint64_t mean, std::uint64_t random) {
  constexpr int kFractionBits = 32;
  constexpr std::uint64_t kLnOfTwo = 2977044472;
  constexpr std::uint64_t kTwo = std::uint64_t{1} << kFractionBits;  // As a mantissa.
  const int zeros = std::countl_zero(random | 1U);
  std::uint64_t mantissa = random << zeros >> kFractionBits;
  std::uint64_t minus_log2 = static_cast<std::uint64_t>(zeros + 1) << kFractionBits;
  // Squaring doubles the logarithm, and so brings up its next bit.
  for (int bit = kFractionBits - 1; bit >= 0; --bit) {
    mantissa = mantissa * mantissa >> (kFractionBits - 1);
    const std::uint64_t carry = mantissa / kTwo;
    mantissa >>= carry;
    minus_log2 -= carry << bit;
  }
  const __uint128_t minus_ln = __uint128_t{minus_log2} * kLnOfTwo >> kFractionBits;
  return static_cast<std::uint64_t>(minus_ln * mean >> kFractionBits);
}

struct Countdown {
  // A block takes its size and one more, so that an empty one has a chance too. The one that takes
  // more than is left is sampled. The redirects' stubs do this by themselves.
  std::uint64_t bytes_left = 0;
  std::uint64_t mean = 0;  // Of the gap that is running; 0 before the first.
  std::uint64_t draws = 0;
  std::uint64_t seed = 0;

  bool RunsOutBy(std::uint64_t bytes) {
    return __builtin_sub_overflow(bytes_left, bytes + 1, &bytes_left);
  }

  // After it has run out. Returns the mean gap by which the block is a sample, or 0 if it is none.
  std::uint64_t Renew(std::uint64_t bytes) {
    if (mean == 0) {
      Draw();
      if (!RunsOutBy(bytes)) return 0;
    }
    const std::uint64_t sampled_by = mean;
    Draw();
    return sampled_by;
  }

  // Whether both are the same moment of one thread: any allocation changes one of these.
  bool IsSameAs(const Countdown& other) const {
    return bytes_left == other.bytes_left && draws == other.draws;
  }

  static inline constinit std::atomic<std::uint64_t> next_seed{0};

 private:
  void Draw() {
    constexpr std::uint64_t kGapWhileOff = std::uint64_t{1} << 40;
    if (draws == 0) seed = Scramble(++next_seed);
    mean = g_mean_gap.load(std::memory_order_relaxed);
    const std::uint64_t random = Scramble(seed + ++draws);
    bytes_left = mean == 0 ? kGapWhileOff : 0;
    if (mean > kEveryAllocation) bytes_left = ExponentialGap(mean, random);
  }
};

inline constinit thread_local Countdown t_countdown;

}  // namespace sampler::runtime
