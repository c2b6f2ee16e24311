// Finds things among the recorded steps and marks. All times here are on the axis of the run.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <tuple>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

class Chains {
 public:
  explicit Chains(const Profile& profile);

  const Profile& profile() const { return profile_; }

  Ref<Process> ProcessOf(const auto& row) const { return profile_.threads[row.thread].process; }
  Nanoseconds StartOf(Ref<Process> process) const { return offsets_[process]; }
  Nanoseconds TimeOf(const auto& row) const { return StartOf(ProcessOf(row)) + row.time_ns; }

  // These return null, or kNone, if the profile lacks it.
  const PathStep* Step(Ref<Process> process, std::int64_t id) const;
  const PathMark* ReapAt(const PathStep& step) const;
  const PathMark* LastOf(Ref<Thread> thread) const { return last_of_thread_[thread]; }

  // Where a process ended by its own doing.
  const PathMark* ExitOf(Ref<Process> process) const;

  // That, or for one that a signal ended, the last of its main thread.
  const PathMark* EndOfChild(const PathMark& reap) const;

  // The program that the same process ran before its exec.
  Ref<Process> ProgramBefore(Ref<Process> process) const;

  // The exec or the spawn that began this program.
  const PathMark* OriginOf(Ref<Process> process) const;

  bool HasParent(Ref<Process> process) const;

 private:
  using PidKey = std::tuple<std::string, std::string, std::int64_t>;

  // In the order of their starts.
  const std::vector<Ref<Process>>& WithPid(Ref<Process> in_run_of, std::int64_t pid) const;
  const PathMark* SpawnOf(Ref<Process> child, std::int64_t marked_pid) const;

  const Profile& profile_;
  std::vector<Nanoseconds> offsets_;
  absl::flat_hash_map<PidKey, std::vector<Ref<Process>>> by_pid_;
  // These three by process, and by step or child.
  absl::flat_hash_map<std::pair<Index, std::int64_t>, const PathStep*> steps_;
  absl::flat_hash_map<std::pair<Index, std::int64_t>, const PathMark*> reaps_;
  absl::flat_hash_map<std::pair<Index, std::int64_t>, std::vector<const PathMark*>> spawns_;
  std::vector<const PathMark*> last_of_thread_;
  std::vector<const PathMark*> last_of_main_thread_;
  std::vector<const PathMark*> last_of_process_;
  std::vector<const PathMark*> exits_;
};

}  // namespace sampler
