// Profiles the patient a few times, and runs every check.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace sampler::doctor {

struct Finding {
  std::string check;
  bool essential = false;
  bool works = false;
  std::string detail;
  std::string advice;  // Empty if it works.
};

struct Examination {
  std::vector<Finding> findings;  // Only the first, if the library doesn't work at all.
  std::set<std::string> notes;    // Of all the profiles.
};

Examination Examine();

}  // namespace sampler::doctor
