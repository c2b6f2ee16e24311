// Exact counts and times of sections and probed calls, for each account.
#pragma once

#include <compare>
#include <map>

#include "runtime/counters/histogram.h"
#include "runtime/recording/ledger.h"

namespace sampler::runtime {

struct Tally {
  std::int64_t count = 0;
  std::int64_t left_open = 0;
  std::int64_t unmatched_stops = 0;
  Nanoseconds total_ns = 0;
  Nanoseconds min_ns = 0;
  Nanoseconds max_ns = 0;
  Histogram histogram;

  bool is_timed() const { return total_ns != 0 || !histogram.empty(); }
  bool empty() const { return count + left_open + unmatched_stops == 0 && !is_timed(); }
  Tally& operator+=(const Tally& more);
};

class TallyTable {
 public:
  struct Key {
    Index account = 0;
    Index subject = 0;                             // A section's id, or a probe's index.
    auto operator<=>(const Key&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  void Add(const Key& key, const Tally& more);
  void Follow(const LedgerMoves& moves);

  // Visits the keys and tallies of this account and all later ones.
  template <typename Visit>
  void ForEachFrom(Index account, Visit visit) const {
    for (auto entry = tallies_.lower_bound({account}); entry != tallies_.end(); ++entry) {
      visit(entry->first, entry->second);
    }
  }

  bool empty() const { return tallies_.empty(); }
  std::size_t bytes() const { return bytes_; }

 private:
  std::map<Key, Tally> tallies_;
  std::size_t bytes_ = 0;
};

}  // namespace sampler::runtime
