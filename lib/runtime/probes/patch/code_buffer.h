// Bytes of code, written for a known address.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <vector>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

#if defined(__x86_64__)
inline constexpr std::size_t kJumpBytes = 5;
inline constexpr std::size_t kJumpReach = std::size_t{1} << 31U;
inline constexpr std::size_t kShortJumpReach = 128;  // Of the jumps that far_branches.h misses.
#else
inline constexpr std::size_t kJumpBytes = 4;
inline constexpr std::size_t kJumpReach = std::size_t{1} << 27U;
inline constexpr std::size_t kShortJumpReach = 0;
#endif

template <typename Value>
Value ReadCode(Address address) {
  Value value;
  std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value;
}

class CodeBuffer {
 public:
  explicit CodeBuffer(Address address) : address_(address) {}

  Address address() const { return address_; }
  Address end() const { return address_ + bytes_.size(); }
  const std::vector<std::uint8_t>& bytes() const { return bytes_; }

  // False once a displacement didn't fit.
  bool in_reach() const { return in_reach_; }

  void Add(std::initializer_list<std::uint8_t> bytes) { bytes_.insert(bytes_.end(), bytes); }

  template <typename Value>
  void AddValue(Value value) {
    AddCopy(reinterpret_cast<Address>(&value), sizeof value);
  }

  void AddCopy(Address source, std::size_t size) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(source);
    for (std::size_t i = 0; i < size; ++i) bytes_.push_back(first[i]);
  }

  void RequireReach(bool fits) { in_reach_ = in_reach_ && fits; }

  std::uint8_t& At(Address address) { return bytes_[address - address_]; }

 private:
  Address address_;
  std::vector<std::uint8_t> bytes_;
  bool in_reach_ = true;
};

}  // namespace sampler::runtime
