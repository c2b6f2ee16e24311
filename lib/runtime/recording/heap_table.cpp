#include "runtime/recording/heap_table.h"

#include <algorithm>

#include "format/profile_format.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kMostMemoryReadings = 1024;

// 1 - e^-x, since the library does without libm.
double ChanceWithin(double means) {
  constexpr double kSure = 40;
  constexpr double kSmall = 1.0 / 1024;
  if (means >= kSure) return 1;
  int halvings = 0;
  for (; means > kSmall; means /= 2) ++halvings;
  double chance = means * (1 - means / 2 * (1 - means / 3));
  for (; halvings > 0; --halvings) chance *= 2 - chance;
  return chance;
}

double RandomFraction(std::int64_t seed) {
  constexpr std::int64_t kSteps = std::int64_t{1} << 48;
  return static_cast<double>(RandomBelow(kSteps, seed)) / kSteps;
}

std::int64_t WholeBytes(double bytes) { return static_cast<std::int64_t>(std::max(bytes, 0.0)); }

}  // namespace

double ChanceOfSample(std::int64_t size, std::uint64_t mean_gap) {
  if (mean_gap <= 1) return 1;
  return ChanceWithin(static_cast<double>(size + 1) / static_cast<double>(mean_gap));
}

HeapRow LiveBlock::RowUntil(Nanoseconds freed) const {
  return {.born = born,
          .freed = std::max(freed, born),
          .size = size,
          .bytes = bytes(),
          .count = 1.0 / chance,
          .origin = origin,
          .is_brief = !origin.is_held_over && freed - born < format::kBriefLifeNs};
}

void HeapTable::Begin(const LiveBlock& block) {
  ++added_;
  LevelOf(block).Change(block.born, block.bytes(), ledger_.current_phase().start);
}

void HeapTable::End(const LiveBlock& block, Nanoseconds time) {
  LevelOf(block).Correct(-block.bytes());
  ended_.push_back(block.RowUntil(time));
}

void HeapTable::AddBlock(Address address, const LiveBlock& block) {
  NoteBlockIn(address);
  const auto [entry, is_new] = blocks_.try_emplace(address, block);
  // The earlier one was freed in a way that we don't see.
  if (!is_new) End(std::exchange(entry->second, block), block.born);
  Begin(block);
}

void HeapTable::EndBlock(Address address, Nanoseconds time, Nanoseconds traceless_after) {
  const auto entry = blocks_.find(address);
  if (entry == blocks_.end()) return;
  End(entry->second, time);
  if (entry->second.born > traceless_after) ended_.pop_back();
  blocks_.erase(entry);
}

bool HeapTable::Revive(Address address, Nanoseconds died_at) {
  const auto row = std::find_if(ended_.rbegin(), ended_.rend(), [&](const HeapRow& ended) {
    return ended.freed == died_at && ended.samples == 1 && !ended.origin.is_mapping;
  });
  if (row == ended_.rend()) return false;
  const LiveBlock block{.born = row->born,
                        .size = row->size,
                        .origin = row->origin,
                        .thread = ledger_.accounts[row->origin.account].thread,
                        .chance = static_cast<float>(1 / row->count)};
  ended_.erase(std::next(row).base());
  blocks_[address] = block;
  heap_.Correct(block.bytes());
  return true;
}

void HeapTable::EndBlocksUnless(const std::function<bool(Address)>& is_alive, Nanoseconds time) {
  std::erase_if(blocks_, [&](const auto& entry) {
    if (is_alive(entry.first)) return false;
    End(entry.second, time);
    return true;
  });
}

void HeapTable::Thin(const std::function<void(Address)>& forget) {
  const auto chance_to_stay = [&](const LiveBlock& block) {
    return std::min(ChanceOfSample(block.size, mean_gap) / block.chance, 1.0);
  };
  const auto expected_to_stay = [&] {
    double sum = 0;
    for (const auto& [address, block] : blocks_) sum += chance_to_stay(block);
    return static_cast<std::size_t>(sum);
  };
  do {
    mean_gap *= 2;
  } while (expected_to_stay() > limits_.heap_blocks / 2);

  const Nanoseconds seed = Now();
  for (auto entry = blocks_.begin(); entry != blocks_.end();) {
    LiveBlock& block = entry->second;
    const double chance = chance_to_stay(block);
    heap_.Correct(-block.bytes());
    if (RandomFraction(block.born + seed) < chance) {
      block.chance *= static_cast<float>(chance);
      heap_.Correct(block.bytes());
      ++entry;
    } else {
      forget(entry->first);
      entry = blocks_.erase(entry);
    }
  }
}

void HeapTable::AddReading(Nanoseconds time, std::int64_t resident_bytes,
                           std::int64_t other_table_bytes) {
  const auto own_bytes = static_cast<std::int64_t>(blocks_.size() * Limits::kHeapBlockBytes +
                                                   ended_.size() * Limits::kHeapRowBytes);
  // The latest is always there, but stays only if it is far enough from the one before.
  const std::size_t count = readings_.size();
  if (count >= 2 && readings_[count - 1].time - readings_[count - 2].time < reading_interval_) {
    readings_.pop_back();
  }
  readings_.push_back({time, WholeBytes(heap_.bytes()), WholeBytes(mapped_.bytes()), resident_bytes,
                       other_table_bytes + own_bytes});
  if (readings_.size() < kMostMemoryReadings) return;
  // Of each two, the one with more resident memory stays.
  for (std::size_t pair = 0; pair < kMostMemoryReadings / 2; ++pair) {
    readings_[pair] = std::ranges::max(readings_[2 * pair + 1], readings_[2 * pair], {},
                                       &MemoryReading::resident_bytes);
  }
  readings_.resize(kMostMemoryReadings / 2);
  reading_interval_ = (time - readings_.front().time) / SizeOf(readings_);
}

void HeapTable::ForEachLive(const std::function<void(LiveBlock&)>& visit) {
  for (auto& [address, block] : blocks_) visit(block);
  for (auto& [start, region] : regions_) visit(region.block);
}

void HeapTable::Follow(const LedgerMoves& moves) {
  for (HeapRow& row : ended_) row.origin.account = moves.accounts[row.origin.account];
  std::erase_if(ended_, [](const HeapRow& row) { return row.origin.account == kNone; });
  ForEachLive([&](LiveBlock& block) {
    block.thread = moves.threads[block.thread];
    block.origin.account = moves.accounts[block.origin.account];
    if (block.origin.account != kNone) return;
    // A reset forgets that it was allocated, but it is still held.
    block.origin.account = ledger_.AccountOf(block.thread);
    block.origin.is_held_over = true;
  });
}

void HeapTable::VisitReferences(const ReferenceVisitor& visit) {
  for (HeapRow& row : ended_) visit.stack(row.origin.stack);
  ForEachLive([&](LiveBlock& block) { visit.stack(block.origin.stack); });
}

void HeapTable::ForEachRowFrom(Index phase,
                               const std::function<void(const HeapRow&)>& visit) const {
  const Index first_account = ledger_.FirstAccountOf(phase);
  const Nanoseconds start = ledger_.phases[phase].start;
  const auto offer = [&](HeapRow row) {
    row.origin.is_held_over |= row.origin.account < first_account;
    if (!row.origin.is_held_over || row.freed > std::max(start, row.born)) visit(row);
  };
  for (const HeapRow& row : ended_) offer(row);
  for (const auto& [address, block] : blocks_) offer(block.RowUntil(kNever));
  for (const auto& [address, region] : regions_) {
    if (!region.is_reservation) offer(region.block.RowUntil(kNever));
  }
}

}  // namespace sampler::runtime
