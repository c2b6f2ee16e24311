// Takes the profiles of a run's children that have no samples, and so write no file. It is a memfd,
// which they open through /proc: the program gets no descriptor, and nothing is left behind.
#pragma once

#include <functional>
#include <string>

#include "analysis/profile/profile.h"

namespace sampler {

class Spool {
 public:
  Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  // A new run's id, which tells its processes the way here.
  const std::string& run() const { return run_; }

  // Skips what is not whole. That time is still in the parent's accounting.
  void ForEachProfile(const std::function<void(const Profile&)>& take) const;

 private:
  std::string run_;
  int descriptor_;
};

std::string NewRunToken();

}  // namespace sampler
