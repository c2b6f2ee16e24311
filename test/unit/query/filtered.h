// Filters a profile for a test, and checks that the result is still a valid one.
#pragma once

#include <map>
#include <string>

#include "analysis/filter/filter.h"
#include "analysis/profile/stacks.h"
#include "analysis/profile/validate.h"
#include "base/units.h"
#include "support/catch.h"
#include "support/value_of.h"

namespace sampler::test {

using MsByPath = std::map<std::string, Nanoseconds>;

inline Profile Filtered(Profile profile, const Filters& filters) {
  ValueOf(ApplyFilters(filters, profile));
  REQUIRE(Validate(profile).message() == "");
  return profile;
}

inline MsByPath PathsOf(const Profile& profile) {
  MsByPath paths;
  for (const Sample& sample : profile.samples) {
    paths[CallPath(profile, sample.stack)] += sample.duration_ns;
  }
  for (auto& [path, time] : paths) time /= base::kNsPerMs;
  return paths;
}

// Marks the frames of these functions as inlined.
inline Profile WithInlined(Profile profile, const std::vector<std::string>& names) {
  for (Location& location : profile.locations) {
    for (const std::string& name : names) {
      location.inlined |= profile.functions[location.function].name == name;
    }
  }
  return profile;
}

}  // namespace sampler::test
