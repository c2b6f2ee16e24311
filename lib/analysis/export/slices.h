// Turns a thread's samples into nested stretches of time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler::exporting {

struct Slice {
  Index what = 0;
  std::size_t depth = 0;
  std::int64_t start_us = 0;
  std::int64_t end_us = 0;
};

// Joins what consecutive intervals have in common:
//
//   a;b from 0 to 4, a;c from 4 to 8   give   a from 0 to 8, b from 0 to 4, c from 4 to 8
class SliceBuilder {
 public:
  // Intervals must come in order and not overlap. `nest` is outermost first.
  void Add(std::span<const Index> nest, std::int64_t start_us, std::int64_t end_us);

  // In the order of their start; a slice comes before those inside it.
  const std::vector<Slice>& slices() const { return slices_; }

 private:
  std::vector<Slice> slices_;
  std::vector<std::size_t> open_;
};

}  // namespace sampler::exporting
