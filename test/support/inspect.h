// Questions that tests of the library ask of a profile, and of the program's own measurements.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "analysis/profile/profile.h"
#include "support/product.h"

namespace sampler::test {

// The "NAME VALUE" lines that a program printed; the values of a repeated name are added up.
std::map<std::string, double> PrintedTruth(const std::string& output);

// "main;a;b".
std::string PathOf(const Profile& profile, Index stack);

struct SampleView {
  const Sample& sample;
  std::string path;
  std::string thread;
  std::string reason;

  bool running() const { return sample.state == ThreadState::kRunning; }
  bool blocked() const { return sample.state == ThreadState::kBlocked; }
  bool complete() const { return !path.starts_with('['); }

  // Whether these whole frames, such as "main;a", occur in the path.
  bool Under(const std::string& frames) const {
    return (";" + path + ";").find(";" + frames + ";") != std::string::npos;
  }
};

double SecondsWhere(const Profile& profile, const std::function<bool(const SampleView&)>& wanted);
double CpuSecondsUnder(const Profile& profile, const std::string& frames);
double CpuSeconds(const Profile& profile);

// The CPU time of the profiler's own thread.
double OwnCpuSeconds(const Profile& profile);

// From `sampler locks`: the time waited while the holder's path had `frames` in it.
double SecondsHeldIn(const View& locks, const std::string& frames);

bool HasNote(const Profile& profile, const std::string& code);

// The heaviest paths, to show beside a failure.
std::string Outline(const Profile& profile);

}  // namespace sampler::test
