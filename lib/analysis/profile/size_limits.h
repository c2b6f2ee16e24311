// Input past these limits is refused. They lie far above real use; docs/format.md states them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/units.h"

namespace sampler {

inline constexpr std::int64_t kMaxProfileBytes = 8 * base::kGiB;
inline constexpr std::size_t kMaxTableRows = 100'000'000;
inline constexpr std::size_t kMaxJsonNesting = 64;
inline constexpr std::int32_t kMaxStackFrames = 65'536;

// For any number, and for all amounts of one table together: two such still add up in 63 bits.
inline constexpr std::int64_t kMaxQuantity = (std::int64_t{1} << 62) - 1;

}  // namespace sampler
