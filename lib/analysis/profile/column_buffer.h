// Nearly all of a large profile is columns of whole numbers, which a general JSON parser reads
// several times too slowly. This buffer lets the reader take those from under the parser.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <deque>
#include <streambuf>
#include <vector>

#include "base/units.h"

namespace sampler {

class ColumnBuffer : public std::streambuf {
 public:
  explicit ColumnBuffer(std::streambuf& source) : source_(source) {}

  // Just after a '[': takes the numbers that come next, as far as each is plain and has another
  // after it. What is left, which includes the last, is the parser's.
  std::deque<std::int64_t> TakeNumbers(std::size_t most) {
    constexpr std::ptrdiff_t kRoomForNumber = 32;
    std::deque<std::int64_t> numbers;
    for (std::size_t count = 0; count < most; ++count) {
      if (egptr() - gptr() < kRoomForNumber && !Refill(kRoomForNumber)) break;
      std::int64_t number = 0;
      const auto [end, error] = std::from_chars(gptr(), egptr(), number);
      if (error != std::errc() || egptr() - end < 2 || end[0] != ',') break;
      const char* digits = gptr() + (*gptr() == '-' ? 1 : 0);
      const bool has_leading_zero = *digits == '0' && end - gptr() > 1;
      if (has_leading_zero || (end[1] != '-' && (end[1] < '0' || end[1] > '9'))) break;
      gbump(static_cast<int>(end + 1 - gptr()));
      numbers.push_back(number);
    }
    return numbers;
  }

 protected:
  int_type underflow() override {
    return Refill(1) ? traits_type::to_int_type(*gptr()) : traits_type::eof();
  }

 private:
  // Returns whether that many bytes are there.
  bool Refill(std::ptrdiff_t wanted) {
    char* end = std::copy(gptr(), egptr(), bytes_.data());
    end += source_.sgetn(end, bytes_.data() + bytes_.size() - end);
    setg(bytes_.data(), bytes_.data(), end);
    return end - bytes_.data() >= wanted;
  }

  std::streambuf& source_;
  std::vector<char> bytes_ = std::vector<char>(64 * base::kKiB);
};

}  // namespace sampler
