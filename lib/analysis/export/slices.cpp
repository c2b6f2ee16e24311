#include "analysis/export/slices.h"

namespace sampler::exporting {

void SliceBuilder::Add(std::span<const Index> nest, std::int64_t start_us, std::int64_t end_us) {
  std::size_t depth = 0;
  for (; depth < open_.size() && depth < nest.size(); ++depth) {
    Slice& slice = slices_[open_[depth]];
    if (slice.what != nest[depth] || slice.end_us != start_us) break;
    slice.end_us = end_us;
  }
  open_.resize(depth);
  for (; depth < nest.size(); ++depth) {
    open_.push_back(slices_.size());
    slices_.push_back({nest[depth], depth, start_us, end_us});
  }
}

}  // namespace sampler::exporting
