#include "analysis/views/code/views.h"
#include "analysis/views/run/views.h"
#include "commands/view_command.h"
#include "input/by_flag.h"

namespace sampler {
namespace {

class ReportCommand : public ViewCommand {
  void DeclareViewFlags(Flags& flags) override { by_.Declare(flags, {"process"}); }

  CodeNeeds Needs() const override { return by_.Needs(); }

  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    if (by_.Is("process")) {
      return WithReportHeading(input.profile, *input.measure,
                               ProcessGroupsSheet(input.profile, *input.measure));
    }
    const std::optional<Grouping> grouping = by_.grouping();
    if (!grouping) return ReportOf(input, input.typed_paths);
    return WithReportHeading(input.profile, *input.measure,
                             GroupsSheet(input.profile, *input.measure, *grouping));
  }

  ByFlag by_;
};

const Registration<ReportCommand> kReport(
    "report", "The run, its top functions, waits and threads, on one screen");

}  // namespace
}  // namespace sampler
