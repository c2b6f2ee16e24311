// How HeapTable keeps the blocks that were freed within the memory cap. Thinning them would make
// single short-lived samples weigh so much that they would pass for peaks. So they are folded.
#include <algorithm>

#include "runtime/recording/heap_table.h"

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kFirstStretches = 256;
constexpr Nanoseconds kFewerStretchesPerRound = 4;
constexpr int kMostPathCuts = 8;
constexpr std::size_t kRowsPerSharpRow = 8;

}  // namespace

std::vector<Nanoseconds> HeapTable::PhaseBorders() const {
  std::vector<Nanoseconds> borders;
  for (const Phase& phase : ledger_.phases) borders.push_back(phase.start);
  return borders;
}

// The moments that stay true are the highest of each stretch, and the first and last of each phase.
void HeapTable::Fold(std::size_t count, Nanoseconds stretches) {
  const Nanoseconds now = Now();
  const std::vector<Nanoseconds> borders = PhaseBorders();
  // A power of two, so that a later stretch holds whole earlier ones.
  const auto width = static_cast<Nanoseconds>(
      std::bit_ceil(static_cast<std::uint64_t>((now - borders.front()) / stretches)));
  std::vector<Nanoseconds> moments = borders;
  for (const Nanoseconds border : borders) moments.push_back(border - 1);
  heap_.AddPeaks(width, borders, moments);
  mapped_.AddPeaks(width, borders, moments);
  Nanoseconds latest_birth = 0;
  for (std::size_t row = 0; row < count; ++row) {
    latest_birth = std::max(latest_birth, ended_[row].born);
  }
  moments.push_back(latest_birth);
  std::ranges::sort(moments);
  FoldHeapRows(ended_, count, moments);
}

void HeapTable::StayWithinLimits() {
  if (mean_gap == 0) return;
  const std::vector<Nanoseconds> borders = PhaseBorders();
  heap_.Tidy(borders);
  mapped_.Tidy(borders);
  if (ended_.size() <= std::max(limits_.heap_rows, unfoldable_rows_ + limits_.heap_rows / 4))
    return;

  notes_.Add("memory-cap-heap-time",
             "The memory cap was reached: older freed blocks are merged, and have lost their core "
             "and exact times. Totals hold, and so do each phase's peak and end; under other "
             "filters, peak and live may be too low. Raise SAMPLER_MEMORY for more detail.");
  const std::size_t sharp = limits_.heap_rows / kRowsPerSharpRow;
  const auto fits = [&] { return ended_.size() <= limits_.heap_rows / 2; };
  for (Nanoseconds stretches = kFirstStretches; stretches > 0 && !fits();
       stretches /= kFewerStretchesPerRound) {
    Fold(ended_.size() - sharp, stretches);
  }
  for (int cuts = 0; cuts < kMostPathCuts && !fits() && CutLighterPaths(); ++cuts) {
    Fold(ended_.size() - sharp, 1);
  }
  unfoldable_rows_ = ended_.size();
}

// Of the rows that still have their whole path, the lighter half become "[incomplete];leaf".
bool HeapTable::CutLighterPaths() {
  const auto has_path = [&](const HeapRow& row) {
    const Index caller = stacks_[row.origin.stack].parent;
    return caller != kNone && caller != StackTable::kIncompleteStack;
  };
  std::vector<double> weights;
  for (const HeapRow& row : ended_) {
    if (has_path(row)) weights.push_back(row.bytes);
  }
  if (weights.empty()) return false;
  const auto middle = weights.begin() + SizeOf(weights) / 2;
  std::ranges::nth_element(weights, middle);
  for (HeapRow& row : ended_) {
    if (row.bytes > *middle || !has_path(row)) continue;
    row.origin.stack = stacks_.Bridge(kNone, stacks_[row.origin.stack].location, limits_.stacks);
  }
  notes_.Add("memory-cap-heap-stacks",
             "The memory cap was reached: the lighter of the freed blocks have [incomplete] in "
             "place of their callers. Raise SAMPLER_MEMORY for more detail.");
  return true;
}

}  // namespace sampler::runtime
