// A profile under construction whose shared tables hold each row once.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <any>
#include <array>
#include <string>
#include <tuple>

#include "analysis/profile/profile.h"

namespace sampler {

// What makes two rows the same thing. The keys also give the tables a fixed order.
inline auto IdentityOf(const Process& row) {
  return std::tuple(row.start_unix_us, row.host, row.pid);
}
inline auto IdentityOf(const Thread& row) {
  // A tid can be used again by a later thread. Tid 0, the other threads, is one entry throughout.
  return std::tuple(row.process, row.tid == 0, row.tid == 0 ? 0 : row.start_ns, row.tid);
}
inline auto IdentityOf(const Module& row) {
  // One build may be installed under different paths on different hosts.
  return std::tuple(row.name, row.build_id, row.build_id.empty() ? row.path : std::string());
}
inline auto IdentityOf(const Function& row) {
  return std::tuple(row.module, row.offset, row.name, row.symbol);
}
inline auto IdentityOf(const SourceFile& row) { return row.path; }
inline auto IdentityOf(const SectionSet& row) { return row; }
// Any other row is all of its fields.
template <Described Row>
auto IdentityOf(const Row& row) {
  return WithFields<Row>([&](const auto&... fields) { return std::tuple(row.*fields.member...); });
}

// Folds what a second file says about a row into it. The result is the same in either order.
void Reconcile(Thread& kept, const Thread& other);
void Reconcile(Module& kept, const Module& other);
void Reconcile(SourceFile& kept, const SourceFile& other);
template <typename Row>
void Reconcile(Row& /*kept*/, const Row& /*other*/) {}

class DistinctRows {
 public:
  Profile& profile() { return profile_; }

  // Where `row` is in its table, to which it is appended if new. Its own references must already
  // lead into this profile.
  template <typename Row>
  Ref<Row> Add(const Row& row) {
    using Known = absl::flat_hash_map<decltype(IdentityOf(row)), Ref<Row>>;
    std::any& known = known_[kTableNumber<Row>];
    if (!known.has_value()) known = Known();

    Table<Row>& rows = TableOf<Row>(profile_);
    const auto [entry, is_new] =
        std::any_cast<Known&>(known).try_emplace(IdentityOf(row), rows.size());
    if (is_new) {
      rows.push_back(row);
    } else {
      Reconcile(rows[entry->second], row);
    }
    return entry->second;
  }

 private:
  Profile profile_;
  std::array<std::any, kTableCount> known_;
};

}  // namespace sampler
