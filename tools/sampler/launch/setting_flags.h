// A flag for each SAMPLER_* setting, for the commands that run a program.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "format/setting_list.h"
#include "launch/launch.h"

namespace sampler {

class SettingFlags {
 public:
  void Declare(Flags& flags);

  // The variables that the flags set. Fails on a value that the library would not take.
  absl::StatusOr<Environment> Variables() const;

 private:
  struct Given {
    std::vector<std::string> values;
    bool switched_on = false;
  };

  std::array<Given, format::kSettingList.size()> given_;
};

}  // namespace sampler
