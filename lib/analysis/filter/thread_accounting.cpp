#include "analysis/filter/thread_accounting.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "analysis/filter/shares.h"
#include "analysis/profile/thread_state.h"

namespace sampler {
namespace {

// One thread's time in one phase and state.
struct Account {
  Ref<Thread> thread = 0;
  Index totals = kNone;  // Its row of thread_totals.
  Nanoseconds kernel_ns = 0;
  Nanoseconds sampled_ns = 0;
  std::vector<Index> samples;

  Nanoseconds surplus_ns() const { return std::max<Nanoseconds>(sampled_ns - kernel_ns, 0); }
  Nanoseconds deficit_ns() const { return std::max<Nanoseconds>(kernel_ns - sampled_ns, 0); }
};

// The accounts that balance each other.
struct Pool {
  Ref<Phase> phase = 0;
  ThreadState state = ThreadState::kRunning;
  std::vector<Account> accounts;

  std::vector<Nanoseconds> Each(Nanoseconds (Account::*amount)() const) const {
    std::vector<Nanoseconds> amounts;
    amounts.reserve(accounts.size());
    for (const Account& account : accounts) amounts.push_back((account.*amount)());
    return amounts;
  }
};

std::vector<Pool> GatherPools(const Profile& profile) {
  std::vector<Pool> pools(profile.phases.size() * kThreadStates.size());
  absl::flat_hash_map<std::pair<std::size_t, Index>, std::size_t> positions;
  const auto account_of = [&](Ref<Phase> phase, ThreadState state, Ref<Thread> thread) -> Account& {
    const std::size_t pool_index = phase * kThreadStates.size() + static_cast<std::size_t>(state);
    Pool& pool = pools[pool_index];
    pool.phase = phase;
    pool.state = state;
    const auto [entry, is_new] = positions.try_emplace({pool_index, thread}, pool.accounts.size());
    if (is_new) pool.accounts.push_back({.thread = thread});
    return pool.accounts[entry->second];
  };
  for (Index row = 0; row < std::ssize(profile.thread_totals); ++row) {
    const ThreadTotals& totals = profile.thread_totals[row];
    for (const ThreadState state : kThreadStates) {
      Account& account = account_of(totals.phase, state, totals.thread);
      account.totals = row;
      account.kernel_ns = TimeInState(totals, state);
    }
  }
  for (Index row = 0; row < std::ssize(profile.samples); ++row) {
    const Sample& sample = profile.samples[row];
    Account& account = account_of(sample.phase, sample.state, sample.thread);
    account.sampled_ns += sample.duration_ns;
    account.samples.push_back(row);
  }
  return pools;
}

void SetTimeInState(ThreadTotals& totals, ThreadState state, Nanoseconds time_ns) {
  const Share share{.part = time_ns, .whole = TimeInState(totals, state)};
  if (state == ThreadState::kReady) {
    totals.ready_ns = time_ns;
  } else if (state == ThreadState::kBlocked) {
    totals.blocked_ns = time_ns;
    totals.voluntary_switches = share.Of(totals.voluntary_switches);
  } else {
    totals.system_ns = share.Of(totals.system_ns);
    totals.user_ns = time_ns - totals.system_ns;
    for (std::int64_t* count : {&totals.involuntary_switches, &totals.minor_faults,
                                &totals.major_faults, &totals.migrations}) {
      *count = share.Of(*count);
    }
    for (auto& [name, count] : totals.counters) count = share.Of(count);
  }
}

// What a filter keeps of a thread may have another share of system time than the whole.
void SplitAsKeptSamples(const Profile& profile, const Account& account,
                        std::span<const Nanoseconds> kept_ns, ThreadTotals& totals) {
  Nanoseconds all_kept_ns = 0;
  Share system{.part = 0, .whole = 0};
  for (const Index row : account.samples) {
    const CpuSide side = SideOf(profile, profile.samples[row]);
    all_kept_ns += kept_ns[row];
    if (side != CpuSide::kUnknown) system.whole += kept_ns[row];
    if (side == CpuSide::kSystem) system.part += kept_ns[row];
  }
  if (all_kept_ns == account.sampled_ns || system.whole <= all_kept_ns / 2) return;
  const Nanoseconds cpu_ns = totals.cpu_ns();
  totals.system_ns = system.Of(cpu_ns);
  totals.user_ns = cpu_ns - totals.system_ns;
}

void TrimSamples(Profile& profile, const Account& account, Nanoseconds excess_ns) {
  std::vector<Nanoseconds> durations;
  durations.reserve(account.samples.size());
  for (const Index row : account.samples) durations.push_back(profile.samples[row].duration_ns);
  durations = Apportion(account.sampled_ns - excess_ns, std::move(durations));
  for (std::size_t index = 0; index < durations.size(); ++index) {
    profile.samples[account.samples[index]].duration_ns = durations[index];
  }
}

}  // namespace

Ref<Stack> UnsampledStack(Profile& profile) {
  for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    const Location& location = profile.locations[profile.stacks[stack].location];
    if (profile.functions[location.function].name == format::kUnsampledFrame) return stack;
  }
  profile.functions.push_back({.name = std::string(format::kUnsampledFrame)});
  profile.locations.push_back({.function = profile.functions.size() - 1});
  profile.stacks.push_back({.location = profile.locations.size() - 1});
  return profile.stacks.size() - 1;
}

void ShrinkThreadTotals(Profile& profile, std::span<const Nanoseconds> kept_ns) {
  for (const Pool& pool : GatherPools(profile)) {
    std::vector<Nanoseconds> own_ns;
    Nanoseconds shared_ns = 0;
    for (const Account& account : pool.accounts) {
      Share kept{.part = 0, .whole = account.sampled_ns};
      for (const Index row : account.samples) kept.part += kept_ns[row];
      own_ns.push_back(kept.Of(account.sampled_ns - account.surplus_ns()));
      shared_ns += kept.part - own_ns.back();
    }
    const std::vector<Nanoseconds> received = Apportion(shared_ns, pool.Each(&Account::deficit_ns));
    for (std::size_t index = 0; index < pool.accounts.size(); ++index) {
      const Index row = pool.accounts[index].totals;
      if (row == kNone) continue;
      SetTimeInState(profile.thread_totals[row], pool.state, own_ns[index] + received[index]);
      SplitAsKeptSamples(profile, pool.accounts[index], kept_ns, profile.thread_totals[row]);
    }
  }
}

void FitSamplesToThreadTotals(Profile& profile) {
  const Ref<Stack> unsampled = UnsampledStack(profile);
  for (const Pool& pool : GatherPools(profile)) {
    Nanoseconds excess_ns = 0;
    for (const Account& account : pool.accounts) {
      excess_ns += account.sampled_ns - account.kernel_ns;
    }
    if (excess_ns == 0) continue;
    const std::vector<Nanoseconds> amounts =
        Apportion(std::abs(excess_ns),
                  pool.Each(excess_ns > 0 ? &Account::surplus_ns : &Account::deficit_ns));
    for (std::size_t index = 0; index < amounts.size(); ++index) {
      const Account& account = pool.accounts[index];
      if (amounts[index] == 0) continue;
      if (excess_ns > 0) {
        TrimSamples(profile, account, amounts[index]);
        continue;
      }
      profile.samples.push_back({.thread = account.thread,
                                 .phase = pool.phase,
                                 .stack = unsampled,
                                 .state = pool.state,
                                 .time_ns = profile.phases[pool.phase].start_ns,
                                 .duration_ns = amounts[index],
                                 .count = 0});
    }
  }
}

}  // namespace sampler
