#pragma once

#include <cstdint>

namespace sampler::runtime {

// Spreads the bits of a number, for hashing and for jitter (SplitMix64's finaliser). Signal-safe.
constexpr std::uint64_t Scramble(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31U);
}

// A number in [0, bound) that looks random for distinct seeds, such as times.
constexpr std::int64_t RandomBelow(std::int64_t bound, std::int64_t seed) {
  return static_cast<std::int64_t>(Scramble(static_cast<std::uint64_t>(seed)) %
                                   static_cast<std::uint64_t>(bound));
}

}  // namespace sampler::runtime
