// The sampled blocks of the heap and the host's own mappings: those alive, and those that were.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "runtime/recording/heap_rows.h"
#include "runtime/recording/ledger.h"
#include "runtime/recording/limits.h"
#include "runtime/recording/notes.h"
#include "runtime/recording/stack_table.h"

namespace sampler::runtime {

// That a block of this size is sampled, if the gaps have that mean.
double ChanceOfSample(std::int64_t size, std::uint64_t mean_gap);

struct LiveBlock {
  Nanoseconds born = 0;
  std::int64_t size = 0;
  HeapOrigin origin;
  Index thread = 0;  // For when its account is dropped.
  float chance = 1;

  double bytes() const { return static_cast<double>(size) / chance; }
  HeapRow RowUntil(Nanoseconds freed) const;
};

struct MemoryReading {
  Nanoseconds time = 0;
  std::int64_t heap_bytes = 0;
  std::int64_t mapped_bytes = 0;
  std::int64_t resident_bytes = 0;
  std::int64_t profiler_bytes = 0;
};

class HeapTable {
 public:
  HeapTable(const Limits& limits, Notes& notes, Ledger& ledger, StackTable& stacks)
      : limits_(limits), notes_(notes), ledger_(ledger), stacks_(stacks) {}

  void AddBlock(Address address, const LiveBlock& block);

  // A block that was born after `traceless_after` leaves no row.
  void EndBlock(Address address, Nanoseconds time, Nanoseconds traceless_after = kNever);

  // Takes back the end of a block, if its row is still as it was.
  bool Revive(Address address, Nanoseconds died_at);

  void EndBlocksUnless(const std::function<bool(Address)>& is_alive, Nanoseconds time);

  bool has_too_many_blocks() const { return blocks_.size() > limits_.heap_blocks; }

  // Widens mean_gap until about half as many blocks are left as the limit allows. They are a fair
  // sample by the new gap, and `forget` is told of all others.
  void Thin(const std::function<void(Address)>& forget);

  // In heap_mappings.cpp. `site` is the place in the code that called for the mapping.
  void Map(AddressRange pages, const LiveBlock& block, Address site, bool is_reservation);
  void Unmap(AddressRange pages, Nanoseconds time);
  void Remap(AddressRange old_pages, AddressRange pages, const LiveBlock& block, Address site);
  void AllowAccess(AddressRange pages, const LiveBlock& block, Address site);
  void ForbidAccess(AddressRange pages, Nanoseconds time);

  void AddReading(Nanoseconds time, std::int64_t resident_bytes, std::int64_t other_table_bytes);
  const std::vector<MemoryReading>& readings() const { return readings_; }

  // In heap_epochs.cpp.
  void StayWithinLimits();
  bool CutLighterPaths();

  void Follow(const LedgerMoves& moves);
  void VisitReferences(const ReferenceVisitor& visit);

  // Visits what was alive at any time from that phase on. Older blocks are held over.
  void ForEachRowFrom(Index phase, const std::function<void(const HeapRow&)>& visit) const;

  bool empty() const { return blocks_.empty() && ended_.empty(); }
  std::size_t row_count() const { return blocks_.size() + ended_.size(); }
  std::size_t added() const { return added_; }

  std::uint64_t mean_gap = 0;  // 0 if the heap is not profiled.

 private:
  struct Region {
    Address end = 0;
    Address site = 0;
    LiveBlock block;
    bool is_reservation = false;
  };
  using Regions = std::map<Address, Region>;

  void Begin(const LiveBlock& block);
  void End(const LiveBlock& block, Nanoseconds time);
  HeapLevel& LevelOf(const LiveBlock& block) { return block.origin.is_mapping ? mapped_ : heap_; }
  void ForEachLive(const std::function<void(LiveBlock&)>& visit);

  Regions::iterator FirstRegionFrom(Address address);
  void AddRegion(Address start, Region region);
  std::vector<AddressRange> PartsOf(AddressRange pages, bool reserved);
  void NoteBlockIn(Address address);

  std::vector<Nanoseconds> PhaseBorders() const;
  void Fold(std::size_t count, Nanoseconds stretches);

  const Limits& limits_;
  Notes& notes_;
  Ledger& ledger_;
  StackTable& stacks_;
  std::unordered_map<Address, LiveBlock> blocks_;
  Regions regions_;
  std::set<Address> allocator_sites_;
  std::deque<HeapRow> ended_;  // The newest come last.
  HeapLevel heap_;
  HeapLevel mapped_;
  std::vector<MemoryReading> readings_;
  Nanoseconds reading_interval_ = 0;
  std::size_t added_ = 0;
  std::size_t unfoldable_rows_ = 0;  // What was left when folding last fell short.
};

}  // namespace sampler::runtime
