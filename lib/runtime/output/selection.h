// The part of a recording that one file holds: some phases, and only what their samples refer to.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/recording/recording.h"

namespace sampler::runtime {

// Numbers the used entries of a table afresh, keeping their order.
class Subset {
 public:
  explicit Subset(std::size_t table_size) : numbers_(table_size, kNone) {}

  // Returns whether the entry is newly used.
  bool Use(Index entry) { return entry != kNone && std::exchange(numbers_[entry], 0) == kNone; }

  void Number() {
    Index next = 0;
    ForEach([&](Index entry) { numbers_[entry] = next++; });
  }

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (Index entry = 0; entry < SizeOf(numbers_); ++entry) {
      if (numbers_[entry] != kNone) visit(entry);
    }
  }

  bool empty() const {
    return std::ranges::all_of(numbers_, [](Index number) { return number == kNone; });
  }

  Index operator[](Index entry) const { return entry == kNone ? kNone : numbers_[entry]; }

 private:
  std::vector<Index> numbers_;
};

struct Selection {
  // The phases from `first_phase` to the current one. All locations must have their names.
  Selection(Recording& recording, Index first_phase);

  Index first_phase;
  Index first_account;
  std::size_t first_row;
  Subset threads;
  Subset waits;
  Subset locks;
  Subset stacks;
  Subset locations;
  Subset functions;
  Subset modules;
  Subset sections{kSectionIds};
  Subset section_sets;
  Subset probes{g_probes.size()};

 private:
  void UseStack(Recording& recording, Index stack);
  void UseProbes(Recording& recording);
  void UseSectionSet(const Recording& recording, Index set);
};

}  // namespace sampler::runtime
