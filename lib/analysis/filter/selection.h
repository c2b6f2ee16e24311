// Narrows a profile step by step, and keeps its tables in agreement.
#pragma once

#include <span>
#include <vector>

#include "analysis/filter/filter.h"
#include "analysis/profile/profile.h"

namespace sampler {

struct CpuAndWall {
  Nanoseconds cpu_ns = 0;
  Nanoseconds wall_ns = 0;  // Summed over threads.
};

// Until Finish, indexes into all tables but those of samples, totals and calls stay as they were.
class Selection {
 public:
  explicit Selection(Profile& profile);

  // These take whole rows of the kernel's accounting, so all that they leave is exact.
  void KeepThreads(const std::vector<bool>& threads);
  void KeepPhases(const std::vector<bool>& phases);

  void KeepSections(const std::vector<bool>& sections);
  void KeepSamples(const std::vector<bool>& samples);
  void KeepCalls(const std::vector<bool>& calls);

  // What lies in them, of each table that has times.
  struct Stretches {
    std::vector<Nanoseconds> kept_ns;  // Of each sample.
    std::vector<bool> calls;
    std::vector<bool> passes;
  };
  void KeepStretchesOfTime(const Stretches& stretches);

  // Fits the phases to what is left, and removes what nothing refers to any more.
  void Finish();

  const Estimated& estimated() const { return estimated_; }

 private:
  void ShrinkSamples(std::span<const Nanoseconds> kept_ns, const Stretches* stretches = nullptr);
  void FitPhases();
  void DropUnusedRunRows();

  Profile& profile_;
  std::vector<CpuAndWall> phase_time_before_;
  std::vector<bool> kept_phases_;
  Estimated estimated_;
};

}  // namespace sampler
