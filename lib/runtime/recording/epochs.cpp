// How a long run stays within the memory cap. When a table fills, an epoch ends: the older samples
// are sealed and give up detail, and the newest stay as they were recorded.
#include <algorithm>

#include "runtime/recording/heavy_paths.h"
#include "runtime/recording/recording.h"

namespace sampler::runtime {
namespace {

// The tables of code and of waits are shrunk at the first, down to the second.
constexpr double kCrowded = 0.75;
constexpr double kRoomy = 0.625;

// Each round keeps less. Rare leaves go only after a few, since they give the functions' self time.
constexpr int kMostRounds = 4;
constexpr int kRoundsWithLeaves = 2;
constexpr int kCoarseningPerRound = 4;

constexpr int kFirstBucketsInAge = 1024;
constexpr std::size_t kSharpStacksPerSealed = 8;
constexpr std::size_t kStacksPerLeaf = 8;
constexpr std::size_t kTriesPerTableOfRows = 8;
constexpr std::size_t kFewEntriesOfLedger = 32;

bool DropCore(Row& row) {
  if (std::exchange(row.core, kNone) == kNone) return false;
  row.lacks_detail = true;
  return true;
}

bool DropAllDetail(Row& row) {
  const bool had_detail = row.stack != StackTable::kIncompleteStack || row.core != kNone ||
                          row.wait != kNone || row.section_set != kNone;
  if (!had_detail) return false;
  row.stack = StackTable::kIncompleteStack;
  row.wait = row.section_set = row.core = kNone;
  row.mode = std::min(row.mode, CpuMode::kSystem);
  row.has_cut_path = row.lacks_detail = true;
  return true;
}

// How many rows are left when the newest, which need `most_stacks` between them, are taken away.
std::size_t RowsBeforeNewest(const std::deque<Row>& rows, const StackTable& stacks,
                             std::size_t most_stacks) {
  Subset used(stacks.size());
  std::size_t count = rows.size();
  while (count > 0 && used.count() < most_stacks) stacks.UsePath(rows[--count].stack, used);
  return count;
}

}  // namespace

void Recording::ShrinkSamples() {
  // The current phase may be a window that someone is taking, so it stays whole if it can.
  const std::deque<Row>& rows = samples.rows();
  const Index first_account = ledger.FirstAccountOf(SizeOf(ledger.phases) - 1);
  const auto in_phase = static_cast<std::size_t>(
      std::ranges::count_if(rows, [&](const Row& row) { return row.account >= first_account; }));
  const std::size_t third = limits.rows / 3;
  const std::size_t sharp = in_phase <= 2 * third ? std::max(in_phase, third) : third;
  samples.Seal(rows.size() - sharp);

  // Well below the limit, so that the work is repeated seldom.
  const std::size_t room = (limits.rows - sharp) / 2;
  const auto fits = [&] { return samples.sealed() <= room; };
  for (int parts = kFirstBucketsInAge; !fits(); parts /= kCoarseningPerRound) {
    samples.CoarsenTime(ledger, parts);
    if (parts == 0) break;
  }
  const auto simplify_until_it_fits = [&](bool (*simplify)(Row&)) {
    for (std::size_t before = SIZE_MAX; !fits() && samples.sealed() < before;) {
      before = samples.sealed();
      samples.SimplifyLighterHalf(simplify);
    }
  };
  simplify_until_it_fits(DropCore);
  std::size_t most_stacks = room;
  for (int round = 0; !fits() && round < kMostRounds; ++round) {
    ShrinkLedger(std::max(ledger_entries() / kCoarseningPerRound, kFewEntriesOfLedger));
    samples.CoarsenTime(ledger, 0);
    most_stacks /= kCoarseningPerRound;
    if (!fits()) CutRarePaths(most_stacks, round < kRoundsWithLeaves);
  }
  simplify_until_it_fits(DropAllDetail);
}

double Recording::path_fullness() const {
  return std::max(Limits::Fullness(stacks.size(), limits.stacks), code.fullness());
}

void Recording::MakeRoomForNewCode() {
  const auto is_crowded = [&] { return std::max(path_fullness(), waits.fullness()) > kCrowded; };
  if (!is_crowded()) return;
  ForgetUnused();
  ShrinkWaits();
  ShrinkPaths();
  for (int round = 0; path_fullness() > kRoomy && round < kMostRounds; ++round) {
    if (heap.CutLighterPaths()) ForgetUnused();
  }
  // What live threads and kept calls refer to can't go, so trying again soon is no use.
  if (is_crowded()) next_try_for_room_ = rows_added() + limits.rows / kTriesPerTableOfRows;
}

void Recording::ShrinkPaths() {
  std::size_t sharp_stacks = stacks.size();
  for (int round = 0; path_fullness() > kRoomy && round < kMostRounds; ++round) {
    sharp_stacks /= 2;
    samples.Seal(RowsBeforeNewest(samples.rows(), stacks, sharp_stacks));
    CutRarePaths(sharp_stacks / kSharpStacksPerSealed, round < kRoundsWithLeaves);
  }
}

void Recording::ShrinkWaits() {
  std::deque<Row>& rows = samples.rows();
  std::size_t sharp = rows.size();
  for (int round = 0; waits.fullness() > kRoomy && round < kMostRounds; ++round) {
    sharp /= kCoarseningPerRound;
    samples.Seal(rows.size() - sharp);
    for (std::size_t index = 0; index < samples.sealed(); ++index) {
      Row& row = rows[index];
      if (row.wait == kNone) continue;
      const Index plain = waits.Add({.reason = waits[row.wait].reason});
      row.lacks_detail |= std::exchange(row.wait, plain) != plain;
    }
    ForgetUnused();
  }
}

// The rare paths of the sealed rows become "heavy;callers;[incomplete];leaf". The room for that is
// what cutting them frees, so the leaves wait aside meanwhile.
void Recording::CutRarePaths(std::size_t most_stacks, bool keeps_rare_leaves) {
  std::deque<Row>& rows = samples.rows();
  // The path's steps of the same time would keep those stacks alive, so they are cut too.
  const Nanoseconds sharp_from =
      samples.sealed() < rows.size() ? rows[samples.sealed()].time : kNever;
  std::vector<Index*> of_steps;
  path.ForEachStep([&](PathStep& step) {
    if (step.time < sharp_from) of_steps.push_back(&step.stack);
  });
  const std::size_t sealed = samples.sealed();
  const auto stack_at = [&](std::size_t index) -> Index& {
    return index < sealed ? rows[index].stack : *of_steps[index - sealed];
  };
  std::vector<Index> leaves(sealed + of_steps.size(), kNone);
  {
    const std::vector<Index> heavy = NearestHeavyStacks(stacks, samples, most_stacks);
    const std::vector<bool> is_kept_leaf =
        keeps_rare_leaves ? std::vector(code.location_count(), true)
                          : HeavyLeaves(stacks, samples, code.location_count(), most_stacks);
    for (std::size_t index = 0; index < leaves.size(); ++index) {
      Index& stack = stack_at(index);
      const StackNode node = stacks[stack];
      const bool keeps_leaf = is_kept_leaf[node.location];
      if (heavy[stack] == stack || (keeps_leaf && heavy[stack] == node.parent)) continue;
      leaves[index] = keeps_leaf ? node.location : CodeTable::kIncompleteLocation;
      stack = heavy[stack];
    }
  }
  ForgetUnused(leaves);
  const std::size_t most = std::min(stacks.size() + limits.stacks / kStacksPerLeaf, limits.stacks);
  for (std::size_t index = 0; index < leaves.size(); ++index) {
    if (leaves[index] == kNone) continue;
    stack_at(index) = stacks.Bridge(stack_at(index), leaves[index], most);
    if (index < sealed) rows[index].has_cut_path = true;
  }
  samples.MergeEqualRows();
}

void Recording::ForgetUnused(std::span<Index> more_locations) {
  Subset used_waits(waits.size());
  for (const Row& row : samples.rows()) used_waits.Use(row.wait);
  used_waits.Number();
  waits.KeepWaits(used_waits);
  for (Row& row : samples.rows()) row.wait = used_waits[row.wait];

  const auto visit_all = [&](const ReferenceVisitor& visit) {
    for (Row& row : samples.rows()) visit.stack(row.stack);
    path.ForEachStep([&](PathStep& step) { visit.stack(step.stack); });
    waits.VisitReferences(visit);
    kept_calls.VisitReferences(visit);
    heap.VisitReferences(visit);
    visit_outside(visit);
  };
  Subset used_stacks(stacks.size());
  Subset used_locks(waits.lock_names().size());
  used_stacks.Use(StackTable::kIncompleteStack);
  used_stacks.Use(StackTable::kUnsampledStack);
  visit_all({.stack = [&](Index& stack) { stacks.UsePath(stack, used_stacks); },
             .lock = [&](Index& lock) { used_locks.Use(lock); }});
  used_stacks.Number();
  used_locks.Number();
  visit_all({.stack = [&](Index& stack) { stack = used_stacks[stack]; },
             .lock = [&](Index& lock) { lock = used_locks[lock]; }});
  waits.KeepLocks(used_locks);

  Subset used_locations(code.location_count());
  const std::array<std::span<Index>, 2> lists = {probe_locations, more_locations};
  used_stacks.ForEach([&](Index stack) { used_locations.Use(stacks[stack].location); });
  for (const std::span<Index> list : lists) {
    for (const Index location : list) used_locations.Use(location);
  }
  used_locations.Number();
  for (const std::span<Index> list : lists) {
    for (Index& location : list) location = used_locations[location];
  }
  stacks.Keep(used_stacks, used_locations);
  code.Keep(used_locations);
}

}  // namespace sampler::runtime
