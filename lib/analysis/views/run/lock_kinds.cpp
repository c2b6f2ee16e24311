#include "analysis/views/run/lock_kinds.h"

#include <optional>

#include "analysis/profile/spinning.h"
#include "analysis/profile/stacks.h"

namespace sampler {
namespace {

constexpr LockKind kMutex{"mutex"};
constexpr LockKind kFileLock{"file lock"};
constexpr LockKind kSemaphore{.name = "semaphore", .is_exclusive = false};
constexpr LockKind kFutex{.name = "futex", .is_exclusive = false};
constexpr LockKind kSpinlock{.name = "spinlock", .has_address = false};
constexpr LockKind kRustMutex{"Rust mutex"};
constexpr LockKind kRustRwLock{"Rust rwlock"};
constexpr LockKind kParkingLot{.name = "parking_lot lock", .has_address = false};
constexpr LockKind kAbseilMutex{.name = "Abseil mutex", .has_address = false};
constexpr LockKind kLightweightLock{.name = "PostgreSQL LWLock", .has_address = false};
constexpr LockKind kPostgresLock{.name = "PostgreSQL lock", .has_address = false};

struct Clue {
  std::string_view text;
  const LockKind* kind;
};

constexpr Clue kReasons[] = {
    {"mutex", &kMutex},    {"read-write lock", &kReadWriteLock}, {"flock", &kFileLock},
    {"fcntl", &kFileLock}, {"semaphore", &kSemaphore},           {"futex", &kFutex},
};

// Parts of the names of the functions in which libraries wait for their own locks.
constexpr Clue kWaitingFunctions[] = {
    {"::lock_contended", &kRustMutex},       {"::read_contended", &kRustRwLock},
    {"::write_contended", &kRustRwLock},     {"RawMutex::lock_slow", &kParkingLot},
    {"RawMutex>::lock_slow", &kParkingLot},  {"::lock_shared_slow", &kParkingLot},
    {"::lock_exclusive_slow", &kParkingLot}, {"::Mutex::LockSlow(", &kAbseilMutex},
    {"::Mutex::Lock(", &kAbseilMutex},       {"::Mutex::ReaderLock(", &kAbseilMutex},
    {"LWLockAcquire", &kLightweightLock},    {"ProcSleep", &kPostgresLock},
    {"pthread_spin_lock", &kSpinlock},
};

// No library lies deeper than this between its lock and the kernel.
constexpr int kInnermostFrames = 10;

const LockKind* KindByFunctions(const Profile& profile, Ref<Stack> stack) {
  for (int frame = 0; frame < kInnermostFrames && stack != kNone; ++frame) {
    const std::string& name = profile.functions[LeafFunction(profile, stack)].name;
    for (const Clue& clue : kWaitingFunctions) {
      if (name.find(clue.text) != std::string::npos) return clue.kind;
    }
    stack = profile.stacks[stack].parent;
  }
  return nullptr;
}

const LockKind* KindByReason(const Wait& wait) {
  for (const Clue& clue : kReasons) {
    if (wait.reason == clue.text) return clue.kind;
  }
  return nullptr;
}

}  // namespace

std::vector<const LockKind*> LockKindsOfSamples(const Profile& profile) {
  const std::vector<bool> spins = SpinningSamples(profile);
  std::vector<std::optional<const LockKind*>> by_stack(profile.stacks.size());
  std::vector<const LockKind*> kinds(profile.samples.size());
  for (std::size_t row = 0; row < kinds.size(); ++row) {
    const Sample& sample = profile.samples[row];
    if (sample.wait == kNone && !spins[row]) continue;
    if (sample.wait != kNone) kinds[row] = KindByReason(profile.waits[sample.wait]);
    if (kinds[row] != nullptr && kinds[row]->is_exclusive) continue;
    std::optional<const LockKind*>& named = by_stack[sample.stack];
    if (!named) named = KindByFunctions(profile, sample.stack);
    if (*named != nullptr) kinds[row] = *named;
  }
  return kinds;
}

}  // namespace sampler
