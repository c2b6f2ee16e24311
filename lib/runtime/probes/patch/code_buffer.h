// Bytes of x86-64 code, written for a known address.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <vector>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

inline constexpr std::uint8_t kCallOpcode = 0xe8;
inline constexpr std::uint8_t kJumpOpcode = 0xe9;
inline constexpr std::uint8_t kShortJumpOpcode = 0xeb;
inline constexpr std::uint8_t kTwoByteOpcodeEscape = 0x0f;
inline constexpr std::uint8_t kConditionalJumpOpcode = 0x80;  // After the escape; plus a condition.
inline constexpr std::size_t kJumpBytes = 5;
inline constexpr std::size_t kShortJumpBytes = 2;
inline constexpr std::size_t kShortJumpReach = 128;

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

  // Adds the displacement that ends an instruction.
  void AddDisplacement(Address target) {
    AddValue<std::int32_t>(0);
    SetDisplacement(end() - sizeof(std::int32_t), end(), target);
  }

  void AddJump(Address target) {
    Add({kJumpOpcode});
    AddDisplacement(target);
  }

  // Reaches any address, and changes no register.
  void AddFarJump(Address target) {
    Add({0xff, 0x25, 0, 0, 0, 0});  // jmp *0(%rip)
    AddValue(target);
  }

  void SetDisplacement(Address field, Address origin, Address target) {
    const auto distance = static_cast<std::int64_t>(target - origin);
    const auto displacement = static_cast<std::int32_t>(distance);
    in_reach_ = in_reach_ && displacement == distance;
    std::memcpy(&At(field), &displacement, sizeof displacement);
  }

  std::uint8_t& At(Address address) { return bytes_[address - address_]; }

 private:
  Address address_;
  std::vector<std::uint8_t> bytes_;
  bool in_reach_ = true;
};

}  // namespace sampler::runtime
