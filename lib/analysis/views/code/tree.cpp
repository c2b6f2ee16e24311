#include "analysis/views/code/tree.h"

#include <algorithm>

#include "analysis/render/style.h"
#include "analysis/render/text.h"
#include "analysis/views/code/code_values.h"

namespace sampler {
namespace {

// In a deeper tree, an only child stands right under its parent, so that names stay on the screen.
constexpr std::int32_t kDeepestFullyIndented = 16;

std::string NodeName(const Profile& profile, const TreeNode& node) {
  if (node.function != kNone) return profile.functions[node.function].name;
  return absl::StrCat("[", node.pruned_branches, " smaller]");
}

// The lines drawn to the left of each node's name.
std::vector<std::string> BranchLines(const std::vector<TreeNode>& nodes) {
  std::vector<int> children(nodes.size());
  std::vector<std::size_t> last_child(nodes.size());
  bool is_deep = false;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    is_deep |= nodes[index].depth > kDeepestFullyIndented;
    if (nodes[index].parent == kNone) continue;
    children[nodes[index].parent] += 1;
    last_child[nodes[index].parent] = index;
  }
  std::vector<std::string> own(nodes.size());
  std::vector<std::string> below(nodes.size());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const Index parent = nodes[index].parent;
    if (parent == kNone) {
      below[index] = is_deep ? "  " : "";
      continue;
    }
    own[index] = below[index] = below[parent];
    if (is_deep && children[parent] == 1) continue;
    const bool is_last = last_child[parent] == index;
    own[index] += is_last ? "└ " : "├ ";
    below[index] += is_last ? "  " : "│ ";
  }
  return own;
}

std::string TreeText(const Profile& profile, const std::vector<TreeNode>& nodes,
                     Nanoseconds total_ns, const TextStyle& style) {
  Sheet shown;
  shown.columns = {{"total_pct", Kind::kPercent, true, true},
                   {"total_s", Kind::kSeconds},
                   {"self_pct", Kind::kPercent},
                   {"self_s", Kind::kSeconds},
                   {"name", Kind::kText}};
  const std::vector<std::string> lines = BranchLines(nodes);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const auto [self_ns, node_ns] = nodes[index].time;
    shown.rows.push_back({Percent(node_ns, total_ns), Seconds(node_ns),
                          self_ns > 0 ? Value(Percent(self_ns, total_ns)) : Value(),
                          self_ns > 0 ? Value(Seconds(self_ns)) : Value(),
                          lines[index] + style.FunctionName(NodeName(profile, nodes[index]))});
  }
  return RowsText(shown, style);
}

}  // namespace

Sheet TreeSheet(const Profile& profile, Clock clock, const TreeOptions& options) {
  const ClockTime time(profile, clock);
  std::vector<TreeNode> nodes = BuildCallTree(profile, time.self_by_stack, options);
  Sheet sheet;
  sheet.summary = time.Summary();
  sheet.summary.push_back({"min_pct", Kind::kPercent, options.min_percent});
  sheet.columns = WithTimeColumns({{"id", Kind::kId},
                                   {"parent", Kind::kId},
                                   {"depth", Kind::kId},
                                   {"name", Kind::kFunction},
                                   {"module"}});
  for (const TreeNode& node : nodes) {
    Row row = {std::ssize(sheet.rows), node.parent == kNone ? Value() : std::int64_t{node.parent},
               std::int64_t{node.depth}, NodeName(profile, node),
               node.function == kNone ? Value() : ModuleValue(profile, node.function)};
    time.AppendCells(node.time, row);
    sheet.rows.push_back(std::move(row));
  }
  SetText(sheet,
          absl::StrCat(time.Headline(), "; branches under ", options.min_percent, "% are pruned"),
          [&profile, nodes = std::move(nodes), total_ns = time.total_ns](const TextStyle& style) {
            return TreeText(profile, nodes, total_ns, style);
          });
  return sheet;
}

}  // namespace sampler
