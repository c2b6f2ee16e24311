#include "analysis/views/run/system_code.h"

#include <algorithm>
#include <array>

#include "base/function_name.h"

namespace sampler {
namespace {

constexpr auto kSystemModules = std::to_array<std::string_view>(
    {"libc.so", "libstdc++.so", "libc++.so", "ld-linux", "libabsl_", "libgomp", "libomp.",
     "libomp-", "libiomp5", "libsampler.so", format::kVdsoModule});

}  // namespace

bool IsSystemFunction(const Profile& profile, const Function& function) {
  if (function.module == kNone) return false;
  const std::string& module = profile.modules[function.module].name;
  if (std::ranges::any_of(kSystemModules, [&](auto name) { return module.starts_with(name); })) {
    return true;
  }
  const std::string& name = function.name;
  return name.starts_with("__gthread_") ||
         (name.find("std::") != std::string::npos && base::PlainName(name).starts_with("std::"));
}

std::vector<bool> SystemFunctions(const Profile& profile) {
  std::vector<bool> is_system;
  is_system.reserve(profile.functions.size());
  for (const Function& function : profile.functions) {
    is_system.push_back(IsSystemFunction(profile, function));
  }
  return is_system;
}

}  // namespace sampler
