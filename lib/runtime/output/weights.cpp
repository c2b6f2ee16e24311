#include "runtime/output/weights.h"

#include <algorithm>
#include <utility>

namespace sampler::runtime {
namespace {

// A thread with less CPU time than this many periods has too few samples to be fitted alone: one
// that lived a tenth of a period has none, or one that stands for ten such threads. All of them in
// a phase are fitted together.
constexpr Nanoseconds kFewestPeriodsToStandAlone = 10;

// Among fewer, one's time would mostly go to another's unrelated stacks, and little is lost as
// [unsampled] if each is fitted alone.
constexpr std::size_t kFewestThreadsToPool = 8;

constexpr double kDeviationsOfChance = 3;

// Each turn on a core can gain or lose one tick, with a variance of at most a quarter.
constexpr double kVarianceOfTurn = 0.25;

// Waiting time is measured, not estimated; only its edges go unassigned.
constexpr Nanoseconds kWaitingSlackNs = 10 * kNsPerMs;
constexpr Nanoseconds kWaitingSlackDivisor = 20;

Nanoseconds SeenCpuTime(const Totals& totals) {
  return std::max<Nanoseconds>(totals.running_ns() - totals[Totals::kUnseenNs], 0);
}

}  // namespace

Nanoseconds Weights::Divider::ShareOf(Nanoseconds part) {
  if (whole == 0) return 0;
  const auto handed_out = [&] {
    return static_cast<Nanoseconds>(static_cast<__int128_t>(parts_so_far) * total / whole);
  };
  const Nanoseconds before = handed_out();
  parts_so_far += part;
  return handed_out() - before;
}

Weights::Weights(const Recording& recording, Index first_account, std::size_t first_row,
                 Nanoseconds sample_period)
    : first_account_(first_account),
      sample_period_(sample_period),
      entries_(recording.ledger.accounts.size() - first_account) {
  const std::deque<Row>& rows = recording.samples.rows();
  std::for_each(
      rows.begin() + static_cast<std::ptrdiff_t>(first_row), rows.end(),
      [&](const Row& row) { EntryOf(row.account, row.state).samples.whole += row.duration; });

  const Ledger& ledger = recording.ledger;
  std::vector<Index> small_accounts;
  for (Index account = first_account; account < SizeOf(ledger.accounts); ++account) {
    const Totals& totals = ledger.accounts[account].totals;
    FitWaitingTime(EntryOf(account, ThreadState::kReady), totals.ready_ns());
    FitWaitingTime(EntryOf(account, ThreadState::kBlocked), totals.blocked_ns());
    if (SeenCpuTime(totals) < kFewestPeriodsToStandAlone * sample_period) {
      small_accounts.push_back(account);
    } else {
      FitCpuTime(ledger, {account}, false);
    }
    const bool ends_phase = account + 1 == SizeOf(ledger.accounts) ||
                            ledger.accounts[account + 1].phase != ledger.accounts[account].phase;
    if (ends_phase) FitSmallAccounts(ledger, std::exchange(small_accounts, {}));
  }
}

void Weights::FitSmallAccounts(const Ledger& ledger, const std::vector<Index>& accounts) {
  if (accounts.size() >= kFewestThreadsToPool) return FitCpuTime(ledger, accounts, true);
  for (const Index account : accounts) FitCpuTime(ledger, {account}, false);
}

void Weights::FitWaitingTime(Entry& entry, Nanoseconds total) {
  const Nanoseconds shortfall = total - entry.samples.whole;
  const bool fits = shortfall <= kWaitingSlackNs + total / kWaitingSlackDivisor;
  entry.samples.total = fits && entry.samples.whole > 0 ? total : entry.samples.whole;
  entry.unsampled = total - entry.samples.total;
}

void Weights::FitCpuTime(const Ledger& ledger, const std::vector<Index>& accounts, bool pooled) {
  const auto own_shortfall = [&](Index account) {
    const Nanoseconds sampled = EntryOf(account, ThreadState::kRunning).samples.whole;
    return std::max<Nanoseconds>(SeenCpuTime(ledger.accounts[account].totals) - sampled, 0);
  };
  Divider samples;
  Divider shortfall;
  double turns = 0;
  double preemptions = 0;
  for (const Index account : accounts) {
    const Totals& totals = ledger.accounts[account].totals;
    samples.whole += EntryOf(account, ThreadState::kRunning).samples.whole;
    samples.total += SeenCpuTime(totals);
    shortfall.whole += own_shortfall(account);
    turns += static_cast<double>(1 + totals[Totals::kVoluntarySwitches] +
                                 totals[Totals::kInvoluntarySwitches]);
    preemptions += static_cast<double>(totals[Totals::kInvoluntarySwitches]);
  }

  const auto period = static_cast<double>(sample_period_);
  const double variance =
      std::min(turns * kVarianceOfTurn, static_cast<double>(samples.total) / period);
  // On a crowded core, a thread's turns can begin at a tick and end before the next, so each
  // preemption may cost it a sample. Where in its code that happens is chance too.
  const double missing = static_cast<double>(samples.total - samples.whole) / period - preemptions;
  const bool is_chance =
      missing <= 1 || missing * missing <= kDeviationsOfChance * kDeviationsOfChance * variance;
  if (samples.whole == 0 || !is_chance) {
    shortfall.total = samples.total - samples.whole;
    samples.total = samples.whole;
  }

  for (const Index account : accounts) {
    const Totals& totals = ledger.accounts[account].totals;
    Entry& entry = EntryOf(account, ThreadState::kRunning);
    entry.unsampled =
        totals.running_ns() - SeenCpuTime(totals) + shortfall.ShareOf(own_shortfall(account));
    if (pooled) {
      entry.pool = SizeOf(pools_);
    } else {
      entry.samples = samples;
    }
  }
  if (pooled) pools_.push_back(samples);
}

Nanoseconds Weights::Scale(const Row& row) {
  Entry& entry = EntryOf(row.account, row.state);
  return (entry.pool != kNone ? pools_[entry.pool] : entry.samples).ShareOf(row.duration);
}

Nanoseconds Weights::Unsampled(Index account, ThreadState state) const {
  return entries_[account - first_account_][static_cast<std::size_t>(state)].unsampled;
}

Weights::Entry& Weights::EntryOf(Index account, ThreadState state) {
  return entries_[account - first_account_][static_cast<std::size_t>(state)];
}

}  // namespace sampler::runtime
