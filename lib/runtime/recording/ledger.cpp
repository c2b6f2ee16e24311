#include "runtime/recording/ledger.h"

#include <algorithm>
#include <numeric>

namespace sampler::runtime {
namespace {

std::vector<Index> Unmoved(std::size_t count) {
  std::vector<Index> moves(count);
  std::iota(moves.begin(), moves.end(), 0);
  return moves;
}

void Absorb(Phase& earlier, const Phase& later) {
  earlier.name.clear();
  earlier.last_number = later.last_number;
  earlier.snapshot = later.snapshot;
  earlier.end = later.end;
  earlier.wall_ns += later.wall_ns;
  earlier.sampler_cpu_ns += later.sampler_cpu_ns;
  earlier.lost_samples += later.lost_samples;
  earlier.peak_memory_bytes = later.peak_memory_bytes;
}

}  // namespace

Ledger::Ledger(Nanoseconds start) {
  threads.push_back(
      {.name = std::string(format::kOtherThreads), .start = start, .end = start, .count = 0});
  phases.push_back({.start = start, .end = start});
}

Index Ledger::AddThread(pid_t tid, Nanoseconds start) {
  threads.push_back({.tid = tid, .start = start, .end = start});
  return SizeOf(threads) - 1;
}

Index Ledger::AccountOf(Index thread) {
  Index& latest = threads[thread].latest_account;
  const Index phase = SizeOf(phases) - 1;
  if (latest == kNone || accounts[latest].phase != phase) {
    latest = SizeOf(accounts);
    accounts.push_back({thread, phase});
  }
  return latest;
}

void Ledger::BeginPhase(std::string_view name) {
  const std::int64_t number = current_phase().last_number + 1;
  const Nanoseconds start = current_phase().end;
  phases.push_back({.number = number,
                    .last_number = number,
                    .name = std::string(name),
                    .start = start,
                    .end = start});
}

Index Ledger::FirstUnwrittenPhase() const {
  const auto is_written = [](const Phase& phase) { return phase.snapshot != 0; };
  return static_cast<Index>(std::partition_point(phases.begin(), phases.end(), is_written) -
                            phases.begin());
}

Index Ledger::FirstAccountOf(Index phase) const {
  const auto is_earlier = [&](const Account& account) { return account.phase < phase; };
  return static_cast<Index>(std::partition_point(accounts.begin(), accounts.end(), is_earlier) -
                            accounts.begin());
}

LedgerMoves Ledger::DropUnwrittenPhases() {
  const Index first = FirstUnwrittenPhase();
  std::vector<Index> phase_moves = Unmoved(phases.size());
  std::fill(phase_moves.begin() + first, phase_moves.end(), kNone);
  const Phase fresh{.number = phases[first].number,
                    .last_number = phases[first].number,
                    .name = current_phase().name,
                    .start = phases[first].start,
                    .end = current_phase().end};
  phases.resize(first);
  phases.push_back(fresh);
  LedgerMoves moves{.threads = Unmoved(threads.size())};
  moves.accounts = MergeAccounts(moves.threads, phase_moves);
  return moves;
}

LedgerMoves Ledger::Fold(std::size_t kept_threads, std::size_t kept_phases) {
  LedgerMoves moves{.threads = FoldThreads(kept_threads)};
  moves.accounts = MergeAccounts(moves.threads, FoldPhases(kept_phases));
  return moves;
}

std::vector<Index> Ledger::FoldThreads(std::size_t kept_threads) {
  std::vector<Nanoseconds> cpu_ns(threads.size());
  for (const Account& account : accounts) cpu_ns[account.thread] += account.totals.running_ns();
  std::vector<Index> ended;
  for (Index thread = 0; thread < SizeOf(threads); ++thread) {
    if (!threads[thread].live) ended.push_back(thread);
  }
  std::ranges::sort(ended, {}, [&](Index thread) {
    return std::pair(threads[thread].end >= current_phase().start, cpu_ns[thread]);
  });
  ended.resize(ended.size() - std::min(ended.size(), kept_threads));

  std::vector<Index> moves(threads.size(), kNone);
  for (const Index thread : ended) {
    moves[thread] = kOtherThreads;
    threads[kOtherThreads].count += threads[thread].count;
  }
  Index kept = 0;
  for (Index thread = 0; thread < SizeOf(threads); ++thread) {
    if (moves[thread] != kNone) continue;
    std::swap(threads[kept], threads[thread]);
    moves[thread] = kept++;
  }
  threads.resize(kept);
  return moves;
}

std::vector<Index> Ledger::FoldPhases(std::size_t kept_phases) {
  // Written and unwritten phases stay apart, or the next snapshot would repeat the earlier ones.
  const Index first_unwritten = FirstUnwrittenPhase();
  const Index first_kept =
      SizeOf(phases) - 1 - static_cast<Index>(std::min(kept_phases, phases.size()));
  std::vector<Index> moves(phases.size());
  Index last = 0;
  for (Index phase = 1; phase < SizeOf(phases); ++phase) {
    if (phase < first_kept && phase != first_unwritten) {
      Absorb(phases[last], phases[phase]);
    } else {
      std::swap(phases[++last], phases[phase]);
    }
    moves[phase] = last;
  }
  phases.resize(last + 1);
  return moves;
}

std::vector<Index> Ledger::MergeAccounts(const std::vector<Index>& thread_moves,
                                         const std::vector<Index>& phase_moves) {
  for (Thread& thread : threads) thread.latest_account = kNone;
  std::vector<Index> moves(accounts.size(), kNone);
  Index kept = 0;
  for (Index old = 0; old < SizeOf(accounts); ++old) {
    const Account moved{thread_moves[accounts[old].thread], phase_moves[accounts[old].phase],
                        accounts[old].totals};
    if (moved.phase == kNone) continue;
    if (moved.thread == kOtherThreads && accounts[old].thread != kOtherThreads)
      phases[moved.phase].has_folded_threads = true;
    Index& latest = threads[moved.thread].latest_account;
    if (latest != kNone && accounts[latest].phase == moved.phase) {
      accounts[latest].totals += moved.totals;
    } else {
      latest = kept++;
      accounts[latest] = moved;
    }
    moves[old] = latest;
  }
  accounts.resize(kept);
  return moves;
}

}  // namespace sampler::runtime
