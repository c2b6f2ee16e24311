// A profile in memory is the tables of its file. Filters turn a Profile into a Profile; views and
// exports only read one.
#pragma once

#include "format/profile_tables.h"

namespace sampler {

template <typename Row>
Table<Row>& TableOf(Profile& profile) {
  return profile.*kTableOf<Row>.member;
}

template <typename Row>
const Table<Row>& TableOf(const Profile& profile) {
  return profile.*kTableOf<Row>.member;
}

inline constexpr int kTableCount = CountFields<Profile>();

// From 0, for an array with an entry for each table.
template <typename Row>
inline constexpr int kTableNumber = [] {
  int number = 0;
  bool found = false;
  ForEachField<Profile>([&](const auto& field) {
    found = found || field.key == kTableOf<Row>.key;
    if (!found) ++number;
  });
  return number;
}();

void ForEachTable(auto& profile, const auto& visit) {
  ForEachField<Profile>([&](const auto& field) { visit(profile.*field.member); });
}

// A row that tells what one thread did in one phase, as a sample does. It goes where its phase goes
// in a merge, and a filter drops it with its thread or phase.
template <typename Row>
concept OfThreadInPhase = requires(Row row) {
  row.thread;
  row.phase;
};

void ForEachTableOfThreads(auto& profile, const auto& visit) {
  ForEachTable(profile, [&]<typename Rows>(Rows& table) {
    if constexpr (OfThreadInPhase<typename Rows::value_type>) visit(table);
  });
}

}  // namespace sampler
