#include "analysis/views/code/views.h"
#include "commands/view_command.h"
#include "input/by_flag.h"

namespace sampler {
namespace {

class TreeCommand : public ViewCommand {
  void DeclareViewFlags(Flags& flags) override {
    flags.Switch("--invert", options_.invert, "Start at the leaves and show their callers");
    flags.Value("--min-pct", "PERCENT", options_.min_percent,
                "Prune smaller branches (default 0.5)");
    flags.Value("--depth", "N", options_.levels, "Show at most N levels");
    by_.Declare(flags);
  }

  CodeNeeds Needs() const override { return by_.Needs(); }

  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    if (options_.min_percent < 0 || options_.min_percent > 100) {
      return Error("--min-pct takes a share from 0 to 100");
    }
    if (options_.levels.value_or(1) < 1) return Error("--depth takes a number from 1");
    const std::optional<Grouping> grouping = by_.grouping();
    if (grouping) regrouped_ = GroupsAsFunctions(input.profile, *grouping);
    return TreeSheet(grouping ? regrouped_ : input.profile, *input.measure, options_);
  }

  TreeOptions options_;
  ByFlag by_;
  Profile regrouped_;  // The sheet refers to it.
};

const Registration<TreeCommand> kTree("tree", "The call tree, top-down or inverted");

}  // namespace
}  // namespace sampler
