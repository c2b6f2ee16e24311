#include "runtime/recording/kept_call_table.h"

#include <algorithm>

namespace sampler::runtime {
namespace {

// The calls may take about a tenth as much memory as the samples.
constexpr std::size_t kSampleRowsPerCallRow = 12;

std::size_t MostRowsOf(KeptAs kept_as) {
  if (kept_as == KeptAs::kFirst) return kKeptFirstCalls;
  return kept_as == KeptAs::kSampled ? kKeptSampledCalls : kKeptSlowestCalls;
}

}  // namespace

CallRow* KeptCallTable::Admit(Index probe, KeptAs kept_as, double rank) {
  std::vector<CallRow>& rows = rows_by_probe_[probe];
  CallRow* lowest = nullptr;
  std::size_t rivals = 0;
  for (CallRow& row : rows) {
    if (row.kept_as != kept_as) continue;
    ++rivals;
    if (lowest == nullptr || row.rank < lowest->rank) lowest = &row;
  }
  if (rivals < MostRowsOf(kept_as)) {
    if (size_ < limits_.rows / kSampleRowsPerCallRow) {
      ++size_;
      return &rows.emplace_back(CallRow{.rank = rank, .kept_as = kept_as});
    }
    notes_.Add("memory-cap-calls",
               "The memory cap was reached: fewer calls are kept with their stacks. Counts are "
               "exact. Raise SAMPLER_MEMORY for more detail.");
  }
  if (lowest == nullptr || lowest->rank >= rank) return nullptr;
  *lowest = {.rank = rank, .kept_as = kept_as};
  return lowest;
}

CallRow* KeptCallTable::FindStarted(Index probe, std::uint32_t serial) {
  for (CallRow& row : rows_by_probe_[probe]) {
    if (row.serial == serial && row.kept_as != KeptAs::kSlowest) return &row;
  }
  return nullptr;
}

void KeptCallTable::Follow(const LedgerMoves& moves) {
  for (auto& [probe, rows] : rows_by_probe_) {
    for (CallRow& row : rows) row.account = moves.accounts[row.account];
    size_ -= std::erase_if(rows, [](const CallRow& row) { return row.account == kNone; });
  }
}

void KeptCallTable::VisitReferences(const ReferenceVisitor& visit) {
  for (auto& [probe, rows] : rows_by_probe_) {
    for (CallRow& row : rows) visit.stack(row.stack);
  }
}

bool KeptCallTable::IsRepeated(const CallRow& row, const std::vector<CallRow>& rows) {
  if (row.kept_as == KeptAs::kFirst || row.serial == 0) return false;
  const KeptAs preferred = row.kept_as == KeptAs::kSampled ? KeptAs::kSlowest : KeptAs::kFirst;
  return std::any_of(rows.begin(), rows.end(), [&](const CallRow& other) {
    return other.serial == row.serial && other.kept_as == preferred;
  });
}

}  // namespace sampler::runtime
