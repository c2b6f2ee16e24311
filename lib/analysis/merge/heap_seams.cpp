#include "analysis/merge/heap_seams.h"

#include "analysis/profile/heap_blocks.h"

namespace sampler {
namespace {

void HoldOverEarlierBlocks(const ProcessRecord& record, PhaseRecord& target) {
  for (const PhaseRecord& earlier : record.phases) {
    if (earlier.phase.number >= target.phase.number) continue;
    for (HeapBlock block : earlier.rows.heap_blocks) {
      if (!OutlivesMoment(block, target.phase.start_ns)) continue;
      block.held_over = true;
      target.rows.heap_blocks.push_back(block);
    }
  }
}

}  // namespace

void CutHeapAtSeams(const std::vector<ProcessRecord>& records,
                    std::span<const ChosenPhase> phases) {
  std::vector<std::size_t> seams;  // The phases that follow one of another file.
  for (std::size_t index = 1; index < phases.size(); ++index) {
    if (phases[index].record != phases[index - 1].record) seams.push_back(index);
  }
  // Backwards, so that no block is copied from a copy.
  for (auto seam = seams.rbegin(); seam != seams.rend(); ++seam) {
    HoldOverEarlierBlocks(records[phases[*seam].record], *phases[*seam].rows);
  }
  std::size_t next = 0;
  for (const std::size_t seam : seams) {
    const Nanoseconds end_ns = phases[seam - 1].rows->phase.end_ns;
    for (; next < seam; ++next) {
      for (HeapBlock& block : phases[next].rows->rows.heap_blocks) {
        if (OutlivesMoment(block, end_ns)) block.freed_ns = end_ns;
      }
    }
  }
}

}  // namespace sampler
