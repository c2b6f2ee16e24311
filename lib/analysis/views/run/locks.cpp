#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "analysis/render/style.h"
#include "analysis/render/text.h"
#include "analysis/views/run/holders.h"
#include "analysis/views/run/lock_kinds.h"
#include "analysis/views/run/own_paths.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

constexpr std::size_t kLockRows = 20;

struct Contention {
  std::string_view kind;
  Ref<Lock> lock = kNone;
  Index waiter_path = kNone;
  Index holder_group = kNone;
  Index unseen_holder = kNone;  // Without a path, the thread is what tells holders apart.

  friend bool operator<(const Contention& left, const Contention& right) {
    const auto key = [](const Contention& of) {
      return std::tuple(of.lock, of.kind, of.waiter_path, of.holder_group, of.unseen_holder);
    };
    return key(left) < key(right);
  }
};

struct Waited {
  bool is_exclusive = false;
  Nanoseconds wait_ns = 0;
  std::set<Index> waiters;
  std::set<Index> holders;
};

std::map<Contention, Waited> ContentionsOf(const Profile& profile, const OwnPaths& paths,
                                           const Holders& holders) {
  const std::vector<const LockKind*> kinds = LockKindsOfSamples(profile);
  const Wait spin;
  std::map<Contention, Waited> contentions;
  for (std::size_t row = 0; row < kinds.size(); ++row) {
    if (kinds[row] == nullptr) continue;
    const Sample& sample = profile.samples[row];
    const Wait& wait = sample.wait != kNone ? profile.waits[sample.wait] : spin;
    const Contention key{
        .kind = kinds[row]->name,
        .lock = kinds[row]->has_address ? Index{wait.lock} : kNone,
        .waiter_path = paths.Of(sample.stack),
        .holder_group = holders.GroupOf(sample.wait),
        .unseen_holder = wait.holder_stack == kNone ? Index{wait.holder_thread} : kNone};
    Waited& waited = contentions[key];
    waited.is_exclusive = kinds[row]->is_exclusive;
    waited.wait_ns += sample.duration_ns;
    waited.waiters.insert(sample.thread);
    if (wait.holder_thread != kNone) waited.holders.insert(wait.holder_thread);
  }
  return contentions;
}

// The threads' name, or how many they are if their names differ.
Value NameOfThreads(const Profile& profile, const std::set<Index>& threads) {
  if (threads.empty()) return {};
  const std::string& name = profile.threads[*threads.begin()].name;
  const auto has_name = [&](Ref<Thread> thread) { return profile.threads[thread].name == name; };
  return std::ranges::all_of(threads, has_name) ? name : Plural(std::ssize(threads), "thread");
}

Value TidOfThreads(const Profile& profile, const std::set<Index>& threads) {
  return threads.size() == 1 ? Value(profile.threads[*threads.begin()].tid) : Value();
}

void AddDeadlockNotes(const Profile& profile, const Deadlock& deadlock, const OwnPaths& paths,
                      std::vector<std::string>& notes) {
  constexpr std::size_t kLongestPathCells = 1000;
  const auto name_of = [&](const DeadlockMember& member) {
    const Thread& thread = profile.threads[member.thread];
    return absl::StrCat(thread.name, " (tid ", thread.tid, ")");
  };
  const std::vector<DeadlockMember>& members = deadlock.members;
  notes.push_back(absl::StrCat("A deadlock of ", Plural(std::ssize(members), "thread"),
                               ", seen at ", FormatDuration(deadlock.time_ns), ":"));
  for (std::size_t index = 0; index < members.size(); ++index) {
    const DeadlockMember& member = members[index];
    const std::string path = paths.Text(paths.Of(member.stack));
    notes.push_back(absl::StrCat(name_of(member), " waits for ", profile.locks[member.lock].name,
                                 ", held by ", name_of(members[(index + 1) % members.size()]),
                                 ", in ", TextStyle().CallPath(path, kLongestPathCells)));
  }
}

std::string HolderText(const Contention& key, const Holders& holders) {
  const bool lacks_writer =
      key.kind == kReadWriteLock.name && key.holder_group == kNone && key.unseen_holder == kNone;
  return lacks_writer ? "[no writer seen]" : holders.Text(key.holder_group);
}

std::string NoLocksText(const Profile& profile) {
  const auto saw_waits = [](const Process& process) { return process.wait_hz > 0; };
  if (std::ranges::any_of(profile.processes, saw_waits))
    return "No thread was seen waiting for a lock.";
  return "Waits were not recorded in this profile (SAMPLER_MODE=cpu leaves them out).";
}

}  // namespace

Sheet LocksSheet(const Profile& profile) {
  Sheet sheet{.columns = {{"lock", Kind::kFunction},
                          {"waiter", Kind::kCallPath},
                          {"holder", Kind::kCallPath},
                          {"wait_s", Kind::kSeconds},
                          {"waiter_thread", Kind::kText, /*in_text=*/false},
                          {"holder_thread", Kind::kText},
                          {.key = "holder_tid", .kind = Kind::kId, .spare = true},
                          {.key = "kind", .kind = Kind::kText, .before = "waiter"}},
              .text_rows = kLockRows,
              .if_empty = NoLocksText(profile)};
  const OwnPaths paths(profile);
  const Holders holders(profile, paths);
  const std::map<Contention, Waited> by_key = ContentionsOf(profile, paths, holders);
  std::vector<std::pair<Contention, Waited>> contentions(by_key.begin(), by_key.end());
  std::ranges::stable_sort(contentions, std::greater(), [](const auto& entry) {
    return std::pair(entry.second.is_exclusive, entry.second.wait_ns);
  });
  std::set<Index> locks;
  Nanoseconds wait_ns = 0;
  Nanoseconds other_wait_ns = 0;
  for (const auto& [key, waited] : contentions) {
    if (waited.is_exclusive) locks.insert(key.lock);
    (waited.is_exclusive ? wait_ns : other_wait_ns) += waited.wait_ns;
    sheet.rows.push_back({key.lock == kNone ? "[unknown]" : profile.locks[key.lock].name,
                          paths.Text(key.waiter_path), HolderText(key, holders),
                          Seconds(waited.wait_ns), NameOfThreads(profile, waited.waiters),
                          NameOfThreads(profile, waited.holders),
                          TidOfThreads(profile, waited.holders), std::string(key.kind)});
  }
  for (const Deadlock& deadlock : profile.deadlocks) {
    AddDeadlockNotes(profile, deadlock, paths, sheet.notes);
  }
  sheet.summary = {{"locks", Kind::kCount, std::ssize(locks)},
                   {"wait_s", Kind::kSeconds, Seconds(wait_ns)},
                   {"deadlocks", Kind::kCount, std::ssize(profile.deadlocks)},
                   {"other_wait_s", Kind::kSeconds, Seconds(other_wait_ns)}};
  // A search of the text for "deadlock" should find only real ones.
  sheet.text = [](const Sheet& all, const TextStyle& style) { return RowsText(all, style); };
  return sheet;
}

}  // namespace sampler
