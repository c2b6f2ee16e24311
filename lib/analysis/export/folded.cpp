// Folded stacks, as flamegraph.pl reads them: "main;a;b WEIGHT".
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>

#include "analysis/export/export.h"
#include "analysis/profile/function_tree.h"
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

absl::StatusOr<Export> ExportFolded(const Profile& profile, const Measure& measure) {
  std::vector<std::string> names;
  names.reserve(profile.functions.size());
  for (const Function& function : profile.functions) names.push_back(FoldedName(function.name));

  // Functions that share a name make one line.
  std::map<std::string, Weight> by_path;
  const FunctionTree tree(profile);
  const std::vector<Weight> self = tree.SelfByNode(SelfByStack(profile, measure));
  const auto append_name = [&](std::string* out, Index function) { *out += names[function]; };
  for (Index node = 0; node < std::ssize(self); ++node) {
    if (self[node] > 0) by_path[absl::StrJoin(tree.PathTo(node), ";", append_name)] += self[node];
  }

  Export folded;
  for (const auto& [path, weight] : by_path)
    absl::StrAppend(&folded.bytes, path, " ", weight, "\n");
  return folded;
}

}  // namespace sampler
