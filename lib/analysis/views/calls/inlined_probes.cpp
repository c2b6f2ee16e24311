#include "analysis/views/calls/inlined_probes.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <optional>

#include "analysis/symbolize/module_files.h"
#include "base/function_name.h"
#include "base/name_pattern.h"

namespace sampler {
namespace {

class InlinedNames {
 public:
  explicit InlinedNames(DebugInfo* debug_info) {
    if (debug_info == nullptr) return;
    for (const DeclaredFunction* function : debug_info->InlinedFunctions()) {
      // Without a mangled name, DWARF's name lacks the arguments.
      names_.insert(function->symbol.empty() ? base::PlainName(function->name) : function->name);
    }
  }

  bool Include(const Probe& probe) const {
    if (probe.module.empty()) {
      const base::NamePattern pattern(probe.name);
      return std::ranges::any_of(names_, [&](const auto& name) { return pattern.Matches(name); });
    }
    const std::string name(base::WithoutCloneSuffix(probe.name));
    return names_.contains(name) || names_.contains(base::PlainName(name));
  }

 private:
  absl::flat_hash_set<std::string> names_;
};

}  // namespace

std::vector<bool> FindInlinedProbes(const Profile& profile, Symbolizer& symbolizer) {
  std::vector<bool> inlined(profile.probes.size());
  for (const Module& module : profile.modules) {
    std::optional<InlinedNames> names;
    for (std::size_t i = 0; i < profile.probes.size(); ++i) {
      const Probe& probe = profile.probes[i];
      const bool is_here = probe.module.empty() ? module.is_program : probe.module == module.name;
      if (!is_here || probe.instrumented) continue;
      if (!names) names.emplace(symbolizer.FilesOf(profile, module).Debug());
      if (names->Include(probe)) inlined[i] = true;
    }
  }
  return inlined;
}

}  // namespace sampler
