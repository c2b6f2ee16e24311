#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "runtime/recording/intern_table.h"

namespace sampler::runtime {

// Numbers the used entries of a table afresh, keeping their order.
class Subset {
 public:
  explicit Subset(std::size_t table_size) : numbers_(table_size, kNone) {}

  // Returns whether the entry is newly used.
  bool Use(Index entry) {
    const bool is_new = entry != kNone && std::exchange(numbers_[entry], 0) == kNone;
    if (is_new) ++count_;
    return is_new;
  }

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

  std::size_t count() const { return count_; }
  bool empty() const { return count_ == 0; }

  Index operator[](Index entry) const { return entry == kNone ? kNone : numbers_[entry]; }

 private:
  std::vector<Index> numbers_;
  std::size_t count_ = 0;
};

// Is shown every index of a stack or a lock that is held anywhere, kNone too, and may change it.
struct ReferenceVisitor {
  std::function<void(Index&)> stack;
  std::function<void(Index&)> lock;
};

}  // namespace sampler::runtime
