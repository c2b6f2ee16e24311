// Tells the program's own functions from those of the C and C++ libraries beneath it.
#pragma once

#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

// Whether it is the C or C++ library's, be it in their modules or compiled into the program.
bool IsSystemFunction(const Profile& profile, const Function& function);

// The same for each of profile.functions.
std::vector<bool> SystemFunctions(const Profile& profile);

// The function between _start and main. Its caller lies in the program, and may have no name.
inline bool StartsTheProgram(const Function& function) {
  return function.name.starts_with("__libc_start_main");
}

}  // namespace sampler
