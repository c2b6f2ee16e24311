// Copies rows from one profile to another, along with the rows that they refer to.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "analysis/merge/distinct_rows.h"
#include "analysis/profile/references.h"

namespace sampler {

class RowCopier {
 public:
  RowCopier(const Profile& from, DistinctRows& to) : from_(from), to_(to) {}

  // Takes a row of `from`, and returns its copy.
  template <typename Row>
  Ref<Row> Copy(Ref<Row> original) {
    const Table<Row>& table = TableOf<Row>(from_);
    std::vector<Index>& copies = copies_[kTableNumber<Row>];
    if (copies.empty()) copies.resize(table.size(), kNone);
    if (copies[original] != kNone) return copies[original];

    // What a row refers to in its own table goes first. That takes a loop, because a stack can be
    // deeper than recursion could follow.
    std::vector<Ref<Row>> pending = {original};
    for (std::size_t next = 0; next < pending.size(); ++next) {
      ForEachReference(table[pending[next]], [&](const Ref<Row>& earlier) {
        if (copies[earlier] == kNone) pending.push_back(earlier);
      });
    }
    for (; !pending.empty(); pending.pop_back()) {
      Row row = table[pending.back()];
      Repoint(row);
      copies[pending.back()] = to_.Add(row);
    }
    return copies[original];
  }

  // Points a row's references at the copies, except that to its phase: the merger chooses those.
  template <typename Row>
  void Repoint(Row& row) {
    ForEachReference(row, [&]<typename Target>(Ref<Target>& reference) {
      if constexpr (!std::same_as<Target, Phase>) reference = Copy(reference);
    });
    if constexpr (std::same_as<Row, SectionSet>) std::sort(row.begin(), row.end());
  }

 private:
  const Profile& from_;
  DistinctRows& to_;
  // For each table, where each row went, or kNone if it has not been needed yet.
  std::array<std::vector<Index>, kTableCount> copies_;
};

}  // namespace sampler
