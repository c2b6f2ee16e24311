// The calls that are kept with their stacks: of each probe the first, a fair sample of the later
// ones, and the slowest.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/probes/hit/probe_list.h"
#include "runtime/recording/ledger.h"
#include "runtime/recording/limits.h"
#include "runtime/recording/notes.h"
#include "runtime/recording/subset.h"

namespace sampler::runtime {

enum class KeptAs : std::uint8_t { kFirst, kSampled, kSlowest };

struct CallRow {
  Nanoseconds time = 0;
  std::optional<Nanoseconds> length;
  double rank = 0;  // Of a probe's rows of one kind, the lowest is the first to go.
  std::uint32_t serial = 0;
  Index account = 0;
  Index stack = 0;
  Index core = kNone;
  KeptAs kept_as = KeptAs::kFirst;
};

class KeptCallTable {
 public:
  KeptCallTable(const Limits& limits, Notes& notes) : limits_(limits), notes_(notes) {}

  // The place for a new row, if its rank earns it one. The caller fills it in.
  CallRow* Admit(Index probe, KeptAs kept_as, double rank);

  // The row that was kept at a call's start, if it is still here.
  CallRow* FindStarted(Index probe, std::uint32_t serial);

  void Follow(const LedgerMoves& moves);
  void VisitReferences(const ReferenceVisitor& visit);

  // Visits the calls of this account and all later ones. Each comes once, though it may be both
  // sampled and among the slowest.
  template <typename Visit>
  void ForEachFrom(Index account, Visit visit) const {
    for (const auto& [probe, rows] : rows_by_probe_) {
      for (const CallRow& row : rows) {
        if (row.account >= account && !IsRepeated(row, rows)) visit(probe, row);
      }
    }
  }

 private:
  static bool IsRepeated(const CallRow& row, const std::vector<CallRow>& rows);

  const Limits& limits_;
  Notes& notes_;
  std::map<Index, std::vector<CallRow>> rows_by_probe_;
  std::size_t size_ = 0;
};

}  // namespace sampler::runtime
