#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <type_traits>
#include <vector>

#include "format/profile_format.h"
#include "runtime/sys/random.h"

namespace sampler::runtime {

using format::kNone;

// A position in one of the tables, or kNone.
using Index = std::int32_t;

template <typename Container>
Index SizeOf(const Container& container) {
  return static_cast<Index>(container.size());
}

// Numbers distinct values in the order in which they first appear. It grows in small steps, and
// costs the value's size plus at most 16 bytes an entry.
template <typename Value>
class InternTable {
  static_assert(std::has_unique_object_representations_v<Value>, "Values are hashed as bytes");

 public:
  // kNone if the value is new and the table already has `most` entries.
  Index Intern(const Value& value, std::size_t most = SIZE_MAX) {
    if (values_.size() * 2 >= slots_.size()) Grow();
    Index& slot = SlotOf(value);
    if (slot == kNone && values_.size() < most) {
      slot = SizeOf(values_);
      values_.push_back(value);
    }
    return slot;
  }

  // Forgets the entries that the Subset lacks, and gives the others its numbers.
  void Keep(const auto& subset) {
    slots_ = std::vector<Index>();
    subset.ForEach([&](Index entry) { values_[subset[entry]] = values_[entry]; });
    values_.resize(subset.count());
  }

  // The values must stay distinct.
  void ChangeEach(const auto& change) {
    slots_ = std::vector<Index>();
    for (Value& value : values_) change(value);
  }

  const Value& operator[](Index index) const { return values_[index]; }
  std::size_t size() const { return values_.size(); }

 private:
  static constexpr std::size_t kFirstSlots = 64;

  Index& SlotOf(const Value& value) {
    using Words = std::array<std::uint32_t, sizeof(Value) / sizeof(std::uint32_t)>;
    std::uint64_t hash = 0;
    for (const std::uint32_t word : std::bit_cast<Words>(value)) hash = Scramble(hash + word);
    for (;; ++hash) {
      Index& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == kNone || values_[slot] == value) return slot;
    }
  }

  void Grow() {
    const std::size_t count = std::max(kFirstSlots, std::bit_ceil(values_.size() * 2 + 1));
    slots_ = std::vector<Index>();
    slots_.resize(count, kNone);
    for (Index index = 0; index < SizeOf(values_); ++index) SlotOf(values_[index]) = index;
  }

  std::deque<Value> values_;
  std::vector<Index> slots_;
};

}  // namespace sampler::runtime
