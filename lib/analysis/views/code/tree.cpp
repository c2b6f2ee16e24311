#include <algorithm>

#include "analysis/render/style.h"
#include "analysis/render/text.h"
#include "analysis/views/code/code_values.h"
#include "analysis/views/code/views.h"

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

std::string TreeText(const Profile& profile, const Measure& measure,
                     const std::vector<TreeNode>& nodes, Weight total, const TextStyle& style) {
  Sheet shown;
  shown.columns = {{"total_pct", Kind::kPercent, true, true},
                   measure.ColumnOf("total"),
                   {"self_pct", Kind::kPercent},
                   measure.ColumnOf("self"),
                   {"name", Kind::kText}};
  const std::vector<std::string> lines = BranchLines(nodes);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const auto [self, in_node] = nodes[index].cost;
    shown.rows.push_back({Percent(in_node, total), measure.Cell(in_node),
                          self > 0 ? Value(Percent(self, total)) : Value(),
                          self > 0 ? measure.Cell(self) : Value(),
                          lines[index] + style.FunctionName(NodeName(profile, nodes[index]))});
  }
  return RowsText(shown, style);
}

}  // namespace

Sheet TreeSheet(const Profile& profile, const Measure& measure, const TreeOptions& options) {
  const Weighing weighing(profile, measure);
  std::vector<TreeNode> nodes = BuildCallTree(profile, weighing.self_by_stack, options);
  Sheet sheet;
  sheet.summary = weighing.Summary();
  sheet.summary.push_back({"min_pct", Kind::kPercent, options.min_percent});
  sheet.columns = weighing.WithColumns({{"id", Kind::kId},
                                        {"parent", Kind::kId},
                                        {"depth", Kind::kId},
                                        {"name", Kind::kFunction},
                                        {"module"}});
  for (const TreeNode& node : nodes) {
    Row row = {std::ssize(sheet.rows), node.parent == kNone ? Value() : std::int64_t{node.parent},
               std::int64_t{node.depth}, NodeName(profile, node),
               node.function == kNone ? Value() : ModuleValue(profile, node.function)};
    weighing.AppendCells(node.cost, row);
    sheet.rows.push_back(std::move(row));
  }
  SetText(
      sheet,
      absl::StrCat(weighing.Headline(), "; branches under ", options.min_percent, "% are pruned"),
      [&profile, &measure, nodes = std::move(nodes), total = weighing.total](
          const TextStyle& style) { return TreeText(profile, measure, nodes, total, style); });
  return sheet;
}

}  // namespace sampler
