#include "analysis/html/diff_page.h"

#include <absl/container/flat_hash_map.h>

#include <functional>

#include "analysis/diff/stable_names.h"
#include "analysis/diff/wording.h"
#include "analysis/html/json_pieces.h"
#include "analysis/html/page.h"
#include "analysis/profile/stacks.h"
#include "analysis/render/names.h"

namespace sampler {
namespace {

// The call paths of both sides in one tree. Functions are matched by name, as the diff's rows are.
class JointPaths {
 public:
  JointPaths(const Diff& diff, const Profile& old_profile, const Profile& new_profile)
      : stable_names_({&old_profile, &new_profile}), clock_(diff.options.clock) {
    AddSide(old_profile, diff.old_runs, &Path::old_ns);
    AddSide(new_profile, diff.new_runs, &Path::new_ns);
  }

  std::string FunctionsJson() const {
    return JsonArray(names_, [](const std::string& name) {
      return JsonObject({{"name", JsonString(name)}, {"short_name", JsonString(ShortName(name))}});
    });
  }

  std::string PathsJson() const {
    return JsonObject({{"parent", JsonArray(paths_, std::mem_fn(&Path::parent))},
                       {"function", JsonArray(paths_, std::mem_fn(&Path::function))},
                       {"old_ns", JsonArray(paths_, std::mem_fn(&Path::old_ns))},
                       {"new_ns", JsonArray(paths_, std::mem_fn(&Path::new_ns))}});
  }

 private:
  struct Path {
    Index parent = kNone;
    Ref<Function> function = 0;
    Nanoseconds old_ns = 0;  // Self time in the mean run.
    Nanoseconds new_ns = 0;
  };

  void AddSide(const Profile& profile, std::int64_t runs, Nanoseconds Path::*side_ns) {
    std::vector<Index> joint_functions;
    for (Ref<Function> function = 0; function < std::ssize(profile.functions); ++function) {
      const auto [entry, is_new] =
          function_of_name_.try_emplace(stable_names_.OfFunction(profile, function), names_.size());
      if (is_new) names_.push_back(entry->first);
      joint_functions.push_back(entry->second);
    }

    const std::vector<Nanoseconds> self_ns = SelfTimeByStack(profile, clock_);
    const std::vector<Nanoseconds> total_ns = TotalTimeByStack(profile, self_ns);
    std::vector<Index> path_of_stack(profile.stacks.size());
    for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
      if (total_ns[stack] == 0) continue;
      const Index caller = profile.stacks[stack].parent;
      const Path path{.parent = caller == kNone ? kNone : path_of_stack[caller],
                      .function = joint_functions[LeafFunction(profile, stack)]};
      const auto [entry, is_new] =
          path_of_call_.try_emplace({path.parent, path.function}, paths_.size());
      if (is_new) paths_.push_back(path);
      path_of_stack[stack] = entry->second;
      paths_[entry->second].*side_ns += self_ns[stack] / runs;
    }
  }

  StableNames stable_names_;
  Clock clock_;
  std::vector<std::string> names_;
  std::vector<Path> paths_;
  absl::flat_hash_map<std::string, Index> function_of_name_;
  absl::flat_hash_map<std::pair<Index, Index>, Index> path_of_call_;
};

// The type DiffRow of page/diff/format.js.
std::string DiffRowJson(const DiffRow& row) {
  const Change& change = row.change;
  return JsonObject({
      {"name", JsonString(row.name)},
      {"label", JsonString(RowName(row, {}))},
      {"kind", JsonString(RowKindName(row.kind))},
      {"old_s", JsonNumber(row.old_s)},
      {"new_s", JsonNumber(row.new_s)},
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
