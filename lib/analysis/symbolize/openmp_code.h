// Tells OpenMP's regions and runtimes from other code. Private to openmp.h.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "analysis/profile/profile.h"

namespace sampler {

inline const std::string& SymbolOf(const Function& function) {
  return function.symbol.empty() ? function.name : function.symbol;
}

// GCC's "solve._omp_fn.0", Clang's "solve.omp_outlined.1" and, before its version 17 and for tasks,
// ".omp_outlined..1" or ".omp_task_entry.". Returns where the name of the function ends.
inline std::size_t FindRegionMark(std::string_view symbol) {
  return std::min(
      {symbol.find("._omp_fn."), symbol.find(".omp_outlined"), symbol.find(".omp_task_entry")});
}

inline bool IsRegion(const Function& function) {
  return FindRegionMark(SymbolOf(function)) != std::string_view::npos;
}

inline bool IsInModule(const Profile& profile, const Function& function,
                       std::initializer_list<std::string_view> prefixes) {
  return function.module != kNone && std::ranges::any_of(prefixes, [&](std::string_view prefix) {
           return profile.modules[function.module].name.starts_with(prefix);
         });
}

inline bool IsOpenMpRuntime(const Profile& profile, const Function& function) {
  const std::string& name = function.name;
  return name.starts_with("GOMP_") || name.starts_with("gomp_") || name.starts_with("__kmp") ||
         IsInModule(profile, function, {"libgomp", "libomp.", "libomp-", "libiomp5"});
}

}  // namespace sampler
