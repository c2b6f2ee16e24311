#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace sampler::runtime {

// Text in a buffer of its own, cut off where it doesn't fit. Signal-safe.
template <std::size_t kCapacity>
class FixedText {
 public:
  FixedText& Append(std::string_view text) {
    const std::size_t length = std::min(text.size(), kCapacity - 1 - size_);
    std::copy_n(text.data(), length, characters_.data() + size_);
    size_ += length;
    characters_[size_] = '\0';
    return *this;
  }

  FixedText& AppendNumber(std::size_t number) {
    constexpr std::size_t kBase = 10;
    if (number >= kBase) AppendNumber(number / kBase);
    const char digit = static_cast<char>('0' + number % kBase);
    return Append({&digit, 1});
  }

  void Assign(std::string_view text) {
    size_ = 0;
    Append(text);
  }

  std::string_view view() const { return {characters_.data(), size_}; }
  const char* c_str() const { return characters_.data(); }

 private:
  std::size_t size_ = 0;
  std::array<char, kCapacity> characters_{};
};

}  // namespace sampler::runtime
