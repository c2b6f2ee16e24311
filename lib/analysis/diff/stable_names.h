// Names that stay the same from one build of a program to the next.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/diff/diff.h"
#include "analysis/profile/profile.h"

namespace sampler {

// Without what the compiler numbers: "f()::{lambda(int)#2}::operator()(int) const [clone .isra.0]"
// becomes "f()::{lambda(int)}::operator()(int) const".
std::string StableName(std::string_view function_name);

class StableNames {
 public:
  // The profiles that are to be compared, oldest first.
  explicit StableNames(const std::vector<const Profile*>& profiles);

  // The name of a function's row. Code without symbols is one row for each module, unless the
  // module is the same build in all profiles, so that its offsets mean the same.
  std::string OfFunction(const Profile& profile, Ref<Function> function) const;

  // Where each profile has one program, all go by the newest one's name.
  std::string OfModule(const Profile& profile, Ref<Module> module) const;

 private:
  std::set<std::string> shared_build_ids_;
  std::string program_;
};

}  // namespace sampler
