// Why threads were blocked: reasons, locks, their holders, and deadlocks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/recording/code_table.h"
#include "runtime/recording/ledger.h"

namespace sampler::runtime {

struct Wait {
  Index reason = 0;
  Index lock = kNone;
  Index holder_thread = kNone;
  Index holder_stack = kNone;

  bool operator==(const Wait&) const = default;
};

struct DeadlockMember {
  Index thread;
  Index stack;
  Index lock;
};

struct Deadlock {
  Nanoseconds time = 0;
  std::vector<DeadlockMember> members;
};

class WaitTable {
 public:
  WaitTable(const Limits& limits, CodeTable& code) : limits_(limits), code_(code) {}

  Index ReasonNamed(std::string_view name);

  // These give kNone once there are too many. A program may make a new semaphore or futex for every
  // wait, so those get only part of the room.
  Index LockAt(Address address);
  Index FutexAt(Address address);
  Index LockOfFile(const std::string& path);

  // When the table is full, only the reason is kept.
  Index Add(const Wait& wait);

  void AddDeadlock(Deadlock deadlock);

  // Returns where each wait went.
  std::vector<Index> Follow(const LedgerMoves& moves);

  void KeepWaits(const Subset& waits) { waits_.Keep(waits); }
  void KeepLocks(const Subset& locks);
  void VisitReferences(const ReferenceVisitor& visit);

  // From 0 to about 1.
  double fullness() const;

  const Wait& operator[](Index wait) const { return waits_[wait]; }
  std::size_t size() const { return waits_.size(); }
  const std::string& reason(Index index) const { return reasons_[index]; }
  const std::vector<std::string>& lock_names() const { return lock_names_; }
  const std::vector<Deadlock>& deadlocks() const { return deadlocks_; }

 private:
  const Limits& limits_;
  CodeTable& code_;
  std::vector<std::string> reasons_;
  InternTable<Address> lock_addresses_;
  std::vector<std::string> lock_names_;
  InternTable<Wait> waits_;
  std::vector<Deadlock> deadlocks_;
};

}  // namespace sampler::runtime
