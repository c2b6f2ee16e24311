// Makes the samples add up to the kernel's totals.
//
// Samples only estimate a thread's time. If they come to more than the kernel counted, or to less
// by no more than chance explains, they are scaled to fit. Any other shortfall is time that no
// sample saw, and is shown as "[unsampled]".
#pragma once

#include <array>
#include <vector>

#include "runtime/recording/recording.h"

namespace sampler::runtime {

inline constexpr std::array kThreadStates = {ThreadState::kRunning, ThreadState::kReady,
                                             ThreadState::kBlocked};

class Weights {
 public:
  // For the rows from `first_row` on, which belong to the accounts from `first_account` on.
  Weights(const Recording& recording, Index first_account, std::size_t first_row,
          Nanoseconds sample_period);

  // The row's true duration. Each row may be asked for once: the roundings cancel out over all.
  Nanoseconds Scale(const Row& row);

  Nanoseconds Unsampled(Index account, ThreadState state) const;

 private:
  // Hands out `total` in proportion to parts that add up to `whole`.
  struct Divider {
    Nanoseconds whole = 0;
    Nanoseconds total = 0;
    Nanoseconds parts_so_far = 0;

    Nanoseconds ShareOf(Nanoseconds part);
  };

  struct Entry {
    Divider samples;
    Nanoseconds unsampled = 0;
    Index pool = kNone;
  };

  Entry& EntryOf(Index account, ThreadState state);
  void FitCpuTime(const Ledger& ledger, const std::vector<Index>& accounts, bool pooled);
  void FitSmallAccounts(const Ledger& ledger, const std::vector<Index>& accounts);
  void FitWaitingTime(Entry& entry, Nanoseconds total);

  Index first_account_;
  Nanoseconds sample_period_;
  std::deque<std::array<Entry, kThreadStates.size()>> entries_;
  std::vector<Divider> pools_;
};

}  // namespace sampler::runtime
