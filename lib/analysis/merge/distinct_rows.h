// A profile under construction whose shared tables hold each row once.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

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
inline auto IdentityOf(const Location& row) {
  return std::tuple(row.function, row.offset, row.file, row.line, row.inlined);
}
inline auto IdentityOf(const Stack& row) { return std::tuple(row.parent, row.location); }
inline auto IdentityOf(const Lock& row) { return row.name; }
inline auto IdentityOf(const Wait& row) {
  return std::tuple(row.reason, row.lock, row.holder_thread, row.holder_stack);
}
inline auto IdentityOf(const Section& row) { return row.name; }
inline auto IdentityOf(const std::vector<Index>& section_set) { return section_set; }
inline auto IdentityOf(const Probe& row) {
  return std::tuple(row.name, row.module, row.timed, row.problem, row.caveat, row.instrumented);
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

  // The index of `row` in `table`, where it is appended if new. The row's own indexes must
  // already refer to this profile.
  template <typename Row>
  Index Add(std::vector<Row> Profile::*table, const Row& row) {
    std::vector<Row>& rows = profile_.*table;
    auto& known = std::get<Known<Row>>(known_).indexes;
    const auto [entry, is_new] = known.try_emplace(IdentityOf(row), rows.size());
    if (is_new) {
      rows.push_back(row);
    } else {
      Reconcile(rows[entry->second], row);
    }
    return entry->second;
  }

 private:
  template <typename Row>
  struct Known {
    absl::flat_hash_map<decltype(IdentityOf(Row())), Index> indexes;
  };

  Profile profile_;
  std::tuple<Known<Process>, Known<Thread>, Known<Module>, Known<Function>, Known<SourceFile>,
             Known<Location>, Known<Stack>, Known<Lock>, Known<Wait>, Known<Section>,
             Known<std::vector<Index>>, Known<Probe>>
      known_;
};

}  // namespace sampler
