#include "analysis/diff/stable_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>

#include "base/function_name.h"

namespace sampler {

std::string StableName(std::string_view function_name) {
  // GCC's "{lambda()#2}", "{unnamed type#1}" and "._anon_3"; Clang's "$_0" and "'lambda1'"; and the
  // outlined bodies of OpenMP loops.
  constexpr auto kBeforeNumbers = std::to_array<std::string_view>(
      {"#", "$_", "'lambda", "'unnamed", "._anon_", "._omp_fn.", ".omp_outlined.."});
  std::string name;
  std::string_view rest = base::WithoutCloneSuffix(function_name);
  while (!rest.empty()) {
    const auto is_marker = [&](std::string_view marker) { return name.ends_with(marker); };
    if (absl::ascii_isdigit(rest.front()) && std::ranges::any_of(kBeforeNumbers, is_marker)) {
      rest.remove_prefix(std::min(rest.find_first_not_of("0123456789"), rest.size()));
      if (name.ends_with('#') || name.ends_with('.')) name.pop_back();
    } else {
      name += rest.front();
      rest.remove_prefix(1);
    }
  }
  return name;
}

StableNames::StableNames(const std::vector<const Profile*>& profiles) {
  bool one_program_each = true;
  for (const Profile* profile : profiles) {
    std::set<std::string> build_ids;
    std::set<std::string> programs;
    for (const Module& module : profile->modules) {
      const bool is_shared =
          profile == profiles.front() || shared_build_ids_.contains(module.build_id);
      if (is_shared && !module.build_id.empty()) build_ids.insert(module.build_id);
      if (module.is_program) programs.insert(module.name);
    }
    shared_build_ids_ = std::move(build_ids);
    one_program_each = one_program_each && programs.size() == 1;
    program_ = one_program_each ? *programs.begin() : "";
  }
}

std::string StableNames::OfFunction(const Profile& profile, Ref<Function> function) const {
  const Function& row = profile.functions[function];
  if (row.named || row.module == kNone) return StableName(row.name);
  const std::string module = OfModule(profile, row.module);
  if (!shared_build_ids_.contains(profile.modules[row.module].build_id)) {
    return absl::StrCat("[unnamed in ", module, "]");
  }
  return absl::StrCat(module, "+0x", absl::Hex(row.offset));
}

std::string StableNames::OfModule(const Profile& profile, Ref<Module> module) const {
  const Module& row = profile.modules[module];
  return row.is_program && !program_.empty() ? program_ : row.name;
}

}  // namespace sampler
