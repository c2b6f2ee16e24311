#include "analysis/html/diff_page.h"

#include <absl/container/flat_hash_map.h>

#include <functional>

#include "analysis/diff/stable_names.h"
#include "analysis/diff/wording.h"
#include "analysis/html/json_pieces.h"
#include "analysis/html/page.h"
#include "analysis/profile/function_tree.h"
#include "analysis/render/names.h"

namespace sampler {
namespace {

// The call paths of both sides in one tree. Functions are matched by name, as the diff's rows are.
class JointPaths {
 public:
  JointPaths(const Diff& diff, const Profile& old_profile, const Profile& new_profile)
      : stable_names_({&old_profile, &new_profile}), measure_(*diff.options.measure) {
    old_self_ = AddSide(old_profile, diff.old_runs);
    new_self_ = AddSide(new_profile, diff.new_runs);
    old_self_.resize(new_self_.size());
  }

  std::string FunctionsJson() const {
    return JsonArray(names_, [](const std::string& name) {
      return JsonObject({{"name", JsonString(name)}, {"short_name", JsonString(ShortName(name))}});
    });
  }

  std::string PathsJson() const {
    return JsonObject(
        {{"parent", JsonArray(tree_.nodes(), std::mem_fn(&FunctionTree::Node::parent))},
         {"function",
          JsonArray(tree_.nodes(), [](const auto& node) -> Index { return node.function; })},
         {"old_ns", JsonArray(old_self_, std::identity())},
         {"new_ns", JsonArray(new_self_, std::identity())}});
  }

 private:
  // Returns the self weight of each node in the mean run.
  std::vector<Weight> AddSide(const Profile& profile, std::int64_t runs) {
    std::vector<Index> joint_functions;
    for (Ref<Function> function = 0; function < std::ssize(profile.functions); ++function) {
      const auto [entry, is_new] =
          function_of_name_.try_emplace(stable_names_.OfFunction(profile, function), names_.size());
      if (is_new) names_.push_back(entry->first);
      joint_functions.push_back(entry->second);
    }

    const std::vector<Weight> self = SelfByStack(profile, measure_);
    const std::vector<Weight> total = TotalByStack(profile, self);
    std::vector<Index> node_of_stack(profile.stacks.size());
    std::vector<Weight> self_by_node(tree_.nodes().size());
    for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
      if (total[stack] == 0) continue;
      const Index caller = profile.stacks[stack].parent;
      node_of_stack[stack] = tree_.Extend(caller == kNone ? kNone : node_of_stack[caller],
                                          joint_functions[LeafFunction(profile, stack)]);
      self_by_node.resize(tree_.nodes().size());
      self_by_node[node_of_stack[stack]] += self[stack] / runs;
    }
    return self_by_node;
  }

  StableNames stable_names_;
  const Measure& measure_;
  std::vector<std::string> names_;
  FunctionTree tree_;
  std::vector<Weight> old_self_;
  std::vector<Weight> new_self_;
  absl::flat_hash_map<std::string, Index> function_of_name_;
};

// The type DiffRow of page/diff/format.js.
std::string DiffRowJson(const DiffRow& row) {
  const Change& change = row.change;
  return JsonObject({
      {"name", JsonString(row.name)},
      {"label", JsonString(RowName(row, {}))},
      {"kind", JsonString(RowKindName(row.kind))},
      {"old_cost", JsonNumber(row.old_cost)},
      {"new_cost", JsonNumber(row.new_cost)},
      {"change_pct", JsonNumber(ChangePercent(change.ratio))},
      {"low_pct", JsonNumber(ChangePercent(change.low))},
      {"high_pct", JsonNumber(ChangePercent(change.high))},
      {"verdict", JsonString(VerdictName(change.verdict))},
      {"change_text", JsonString(ChangeText(change.ratio))},
      {"interval_text", JsonString(IntervalText(change))},
      {"verdict_text", JsonString(VerdictText(change))},
  });
}

}  // namespace

absl::StatusOr<std::string> DiffPage(const Diff& diff, const Profile& old_profile,
                                     const Profile& new_profile,
                                     std::optional<double> fail_above_percent,
                                     const std::vector<std::string>& notes) {
  std::string gate = "null";
  if (fail_above_percent) {
    gate = JsonObject({{"text", JsonString(GateText(diff, *fail_above_percent))},
                       {"failed", JsonBool(!Regressions(diff, *fail_above_percent).empty())}});
  }
  const JointPaths paths(diff, old_profile, new_profile);
  const std::string json = JsonObject({
      {"old_program", JsonString(old_profile.processes.front().program)},
      {"new_program", JsonString(new_profile.processes.front().program)},
      {"headlines", JsonArray(DiffHeadlines(diff), JsonString)},
      {"notes", JsonArray(notes, JsonString)},
      {"gate", gate},
      {"unit", JsonString(diff.options.measure->unit->name)},
      {"per_number", JsonNumber(diff.options.measure->unit->per_number)},
      {"inclusive", JsonBool(diff.options.inclusive)},
      {"common_ratio", JsonNumber(diff.common ? diff.common->ratio : 1)},
      {"whole", DiffRowJson(diff.whole)},
      {"rows", JsonArray(diff.rows, DiffRowJson)},
      {"functions", paths.FunctionsJson()},
      {"paths", paths.PathsJson()},
  });
  return BuildPage({{"diff", json}});
}

}  // namespace sampler
