// Makes one profile of many: the processes of a tree, the ranks of a job, the snapshots of a run.
//
//   ProfileMerger merger;
//   for (const auto& path : paths) merger.Add(Read(path));
//   Profile merged = std::move(merger).Finish();
//
// The result doesn't depend on the order of the inputs, and a phase of a process that several of
// them hold counts once. Only an input's timed rows are kept; its code tables are shared.
#pragma once

#include <memory>

#include "analysis/profile/profile.h"

namespace sampler {

class ProfileMerger {
 public:
  ProfileMerger();
  ~ProfileMerger();

  // `profile` must be consistent, as the reader leaves it.
  void Add(const Profile& profile);

  // Processes come in the order of their start.
  Profile Finish() &&;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sampler
