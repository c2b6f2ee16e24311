// Threads, phases, and an account of the kernel's totals for each thread in each phase.
#pragma once

#include <sys/types.h>

#include <deque>
#include <string>
#include <vector>

#include "runtime/recording/intern_table.h"
#include "runtime/recording/totals.h"

namespace sampler::runtime {

struct Thread {
  pid_t tid = 0;
  std::string name;
  Nanoseconds start = 0;
  Nanoseconds end = 0;
  bool live = true;
  std::int64_t count = 1;
  Index latest_account = kNone;
};

struct Phase {
  std::int64_t number = 1;
  std::int64_t last_number = 1;
  std::string name;
  std::int64_t snapshot = 0;  // 0 until a snapshot has held it.
  Nanoseconds start = 0;
  Nanoseconds end = 0;
  Nanoseconds wall_ns = 0;
  Nanoseconds sampler_cpu_ns = 0;
  std::int64_t lost_samples = 0;
  std::int64_t peak_memory_bytes = 0;
  bool has_folded_threads = false;
};

struct Account {
  Index thread = 0;
  Index phase = 0;
  Totals totals;
};

// Where entries went when the ledger was folded or cut back: new index by old, or kNone if gone.
// Every table that refers to threads or accounts must follow it.
struct LedgerMoves {
  std::vector<Index> threads;
  std::vector<Index> accounts;
};

class Ledger {
 public:
  static constexpr Index kOtherThreads = 0;

  explicit Ledger(Nanoseconds start);

  Index AddThread(pid_t tid, Nanoseconds start);

  // The thread's account in the current phase.
  Index AccountOf(Index thread);

  Phase& current_phase() { return phases.back(); }
  void BeginPhase(std::string_view name);

  // The first phase that no snapshot holds, and the first account of a phase.
  Index FirstUnwrittenPhase() const;
  Index FirstAccountOf(Index phase) const;

  // Drops the phases that no snapshot holds, and starts the current one afresh.
  LedgerMoves DropUnwrittenPhases();

  // Shrinks the ledger: ended threads become "[other threads]", except for the `kept_threads` that
  // lived in the current phase or else used most CPU time, and all closed phases but the last
  // `kept_phases` become one.
  LedgerMoves Fold(std::size_t kept_threads, std::size_t kept_phases);

  std::deque<Thread> threads;
  std::deque<Phase> phases;
  std::deque<Account> accounts;  // In the order of their phases.

 private:
  std::vector<Index> FoldThreads(std::size_t kept_threads);
  std::vector<Index> FoldPhases(std::size_t kept_phases);
  std::vector<Index> MergeAccounts(const std::vector<Index>& thread_moves,
                                   const std::vector<Index>& phase_moves);
};

}  // namespace sampler::runtime
