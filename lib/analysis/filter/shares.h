// Exact arithmetic on shares of whole numbers.
#pragma once

#include <cstdint>
#include <vector>

namespace sampler {

// `part` of `whole`. Any share of nothing is all of it.
struct Share {
  std::int64_t part = 1;
  std::int64_t whole = 1;

  // Rounded to the nearest.
  std::int64_t Of(std::int64_t value) const {
    if (whole == 0) return value;
    return static_cast<std::int64_t>((static_cast<__int128_t>(value) * part + whole / 2) / whole);
  }
};

// Splits `total` in proportion to `weights`, so that the pieces add up exactly. If the weights are
// all 0, so are the pieces.
inline std::vector<std::int64_t> Apportion(std::int64_t total, std::vector<std::int64_t> weights) {
  Share so_far{.part = 0, .whole = 0};
  for (const std::int64_t weight : weights) so_far.whole += weight;
  if (so_far.whole == 0) return weights;
  std::int64_t given = 0;
  for (std::int64_t& weight : weights) {
    so_far.part += weight;
    weight = so_far.Of(total) - given;
    given += weight;
  }
  return weights;
}

}  // namespace sampler
