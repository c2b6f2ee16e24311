// Marks rows of a table, and removes the others.
#pragma once

#include <utility>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

template <typename Row, typename Predicate>
std::vector<bool> RowsWhere(const std::vector<Row>& table, const Predicate& predicate) {
  std::vector<bool> marks;
  marks.reserve(table.size());
  for (const Row& row : table) marks.push_back(predicate(row));
  return marks;
}

// Keeps the marked rows, in order. Returns each row's new index, or kNone.
template <typename Row>
std::vector<Index> KeepRows(std::vector<Row>& table, const std::vector<bool>& kept) {
  std::vector<Index> new_index(table.size(), kNone);
  std::size_t next = 0;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (!kept[row]) continue;
    if (next != row) table[next] = std::move(table[row]);
    new_index[row] = static_cast<Index>(next++);
  }
  table.resize(next);
  return new_index;
}

// `for_each_reference(visit)` calls `visit(Index&)` on every index into `table`, be it kNone.
template <typename Row, typename ForEachReference>
void DropUnreferenced(std::vector<Row>& table, const ForEachReference& for_each_reference) {
  std::vector<bool> used(table.size());
  for_each_reference([&](const Index& index) {
    if (index != kNone) used[index] = true;
  });
  const std::vector<Index> new_index = KeepRows(table, used);
  for_each_reference([&](Index& index) {
    if (index != kNone) index = new_index[index];
  });
}

}  // namespace sampler
