#include "runtime/recording/wait_table.h"

#include <algorithm>
#include <utility>

namespace sampler::runtime {
namespace {

constexpr std::size_t kWaitsPerLock = 8;
constexpr std::size_t kLocksPerFutex = 4;
constexpr std::size_t kMostDeadlocks = 64;

}  // namespace

Index WaitTable::ReasonNamed(std::string_view name) {
  const auto index =
      static_cast<Index>(std::find(reasons_.begin(), reasons_.end(), name) - reasons_.begin());
  if (index == SizeOf(reasons_)) reasons_.emplace_back(name);
  return index;
}

Index WaitTable::LockAt(Address address) {
  const Index lock = lock_addresses_.Intern(address, limits_.waits / kWaitsPerLock);
  if (lock == SizeOf(lock_names_)) lock_names_.push_back(code_.NameOfVariable(address));
  return lock;
}

Index WaitTable::FutexAt(Address address) {
  const Index lock =
      lock_addresses_.Intern(address, limits_.waits / kWaitsPerLock / kLocksPerFutex);
  if (lock == SizeOf(lock_names_)) lock_names_.push_back(code_.NameOfVariable(address));
  return lock;
}

Index WaitTable::LockOfFile(const std::string& path) {
  constexpr Address kOutsideOfUserSpace = Address{1} << 63U;
  const Address key = std::hash<std::string>()(path) | kOutsideOfUserSpace;
  const Index lock = lock_addresses_.Intern(key, limits_.waits / kWaitsPerLock);
  if (lock == SizeOf(lock_names_)) lock_names_.push_back(path);
  return lock;
}

Index WaitTable::Add(const Wait& wait) {
  const Index index = waits_.Intern(wait, limits_.waits);
  return index != kNone ? index : waits_.Intern({.reason = wait.reason});
}

void WaitTable::AddDeadlock(Deadlock deadlock) {
  if (deadlocks_.size() < kMostDeadlocks) deadlocks_.push_back(std::move(deadlock));
}

std::vector<Index> WaitTable::Follow(const LedgerMoves& moves) {
  for (Deadlock& deadlock : deadlocks_) {
    for (DeadlockMember& member : deadlock.members) member.thread = moves.threads[member.thread];
  }
  const InternTable<Wait> old = std::exchange(waits_, {});
  std::vector<Index> wait_moves;
  for (Index index = 0; index < SizeOf(old); ++index) {
    Wait wait = old[index];
    if (wait.holder_thread != kNone) wait.holder_thread = moves.threads[wait.holder_thread];
    wait_moves.push_back(waits_.Intern(wait));
  }
  return wait_moves;
}

void WaitTable::KeepLocks(const Subset& locks) {
  lock_addresses_.Keep(locks);
  locks.ForEach([&](Index lock) { std::swap(lock_names_[locks[lock]], lock_names_[lock]); });
  lock_names_.resize(locks.count());
}

void WaitTable::VisitReferences(const ReferenceVisitor& visit) {
  waits_.ChangeEach([&](Wait& wait) {
    visit.stack(wait.holder_stack);
    visit.lock(wait.lock);
  });
  for (Deadlock& deadlock : deadlocks_) {
    for (DeadlockMember& member : deadlock.members) {
      visit.stack(member.stack);
      visit.lock(member.lock);
    }
  }
}

double WaitTable::fullness() const {
  return Limits::Fullness(std::max(waits_.size(), lock_names_.size() * kWaitsPerLock),
                          limits_.waits);
}

}  // namespace sampler::runtime
