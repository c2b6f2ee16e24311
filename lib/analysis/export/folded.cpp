// Folded stacks, as flamegraph.pl reads them: "main;a;b NANOSECONDS".
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "analysis/export/export.h"
#include "analysis/profile/stacks.h"
#include "analysis/render/names.h"

namespace sampler {
namespace {

// The format has no escapes, and takes a name that ends in " 3" for a name and a weight.
std::string FoldedName(std::string_view name) {
  std::string text = Printable(name);
  std::ranges::replace(text, ';', ':');
  const std::size_t before_number = text.find_last_not_of("0123456789.");
  if (before_number != std::string::npos && text[before_number] == ' ') text[before_number] = '_';
  return text;
}

}  // namespace

absl::StatusOr<Export> ExportFolded(const Profile& profile, Clock clock) {
  std::vector<std::string> names;
  names.reserve(profile.functions.size());
  for (const Function& function : profile.functions) names.push_back(FoldedName(function.name));

  // Stacks that differ only in their call sites make one line.
  std::map<std::string, Nanoseconds> time_by_path;
  const std::vector<Nanoseconds> self_ns = SelfTimeByStack(profile, clock);
  for (Ref<Stack> stack = 0; stack < std::ssize(self_ns); ++stack) {
    if (self_ns[stack] == 0) continue;
    std::string path;
    for (const Ref<Location> location : FramesOf(profile, stack)) {
      absl::StrAppend(&path, path.empty() ? "" : ";", names[profile.locations[location].function]);
    }
    time_by_path[std::move(path)] += self_ns[stack];
  }

  Export folded;
  for (const auto& [path, ns] : time_by_path) absl::StrAppend(&folded.bytes, path, " ", ns, "\n");
  return folded;
}

}  // namespace sampler
