// The table of sampled blocks and mappings.
#include "runtime/output/profile_parts.h"

namespace sampler::runtime {
namespace {

// Up or down by chance, so that sums stay fair, and the same way in every file.
std::int64_t RoundFairly(double amount, Nanoseconds seed) {
  constexpr std::int64_t kSteps = 1 << 20;
  return static_cast<std::int64_t>(amount +
                                   static_cast<double>(RandomBelow(kSteps, seed)) / kSteps);
}

}  // namespace

void WriteHeapTables(const ProfileOutput& out) {
  using model::HeapBlock;
  const Selection& used = out.selection;
  if (!used.has_heap_rows) return;
  const auto column = [&](auto member, auto value) {
    out.json.Column(member, [&] {
      out.recording.heap.ForEachRowFrom(used.first_phase,
                                        [&](const HeapRow& row) { out.json.Cell(value(row)); });
    });
  };
  const auto phase_of = [&](const HeapRow& row) {
    return std::max<Index>(out.PhaseOf(row.origin.account), 0);
  };
  const auto freed_ns = [&](const HeapRow& row) {
    return row.freed == kNever ? 0 : std::max<Nanoseconds>(out.SinceStart(row.freed), 1);
  };
  out.json.Columns<HeapBlock>([&] {
    column(&HeapBlock::thread,
           [&](const HeapRow& row) { return out.ThreadOf(row.origin.account); });
    column(&HeapBlock::phase, phase_of);
    column(&HeapBlock::stack, [&](const HeapRow& row) { return used.stacks[row.origin.stack]; });
    column(&HeapBlock::born_ns, [&](const HeapRow& row) { return out.SinceStart(row.born); });
    column(&HeapBlock::freed_ns, freed_ns);
    column(&HeapBlock::size, [](const HeapRow& row) { return row.size; });
    column(&HeapBlock::bytes, [](const HeapRow& row) { return RoundFairly(row.bytes, row.born); });
    column(&HeapBlock::count, [](const HeapRow& row) { return RoundFairly(row.count, row.born); });
    column(&HeapBlock::samples, [](const HeapRow& row) { return row.samples; });
    column(&HeapBlock::core, [](const HeapRow& row) { return row.origin.core; });
    column(&HeapBlock::brief, [](const HeapRow& row) { return row.is_brief; });
    column(&HeapBlock::held_over, [](const HeapRow& row) { return row.origin.is_held_over; });
    column(&HeapBlock::mapping, [](const HeapRow& row) { return row.origin.is_mapping; });
    if (used.section_sets.empty()) return;
    column(&HeapBlock::section_set,
           [&](const HeapRow& row) { return used.section_sets[row.origin.section_set]; });
  });
}

}  // namespace sampler::runtime
