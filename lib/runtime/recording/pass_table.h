// The timed calls and passes through sections in which a sample fell.
#pragma once

#include <deque>

#include "runtime/counters/sampled_passes.h"
#include "runtime/recording/ledger.h"
#include "runtime/recording/limits.h"

namespace sampler::runtime {

struct PassRow {
  Nanoseconds time = 0;
  Nanoseconds length = 0;
  Timed of;
  Index account = 0;
};

class PassTable {
 public:
  explicit PassTable(const Limits& limits) : limits_(limits) {}

  // When the table is full, the oldest goes.
  void Add(const PassRow& row) {
    rows_.push_back(row);
    for (; rows_.size() > limits_.passes; rows_.pop_front()) {
      dropped_until_ = std::max(dropped_until_, rows_.front().time + 1);
    }
  }

  void Follow(const LedgerMoves& moves) {
    for (PassRow& row : rows_) row.account = moves.accounts[row.account];
    std::erase_if(rows_, [](const PassRow& row) { return row.account == kNone; });
  }

  const std::deque<PassRow>& rows() const { return rows_; }
  Nanoseconds dropped_until() const { return dropped_until_; }

 private:
  const Limits& limits_;
  std::deque<PassRow> rows_;
  Nanoseconds dropped_until_ = 0;
};

}  // namespace sampler::runtime
