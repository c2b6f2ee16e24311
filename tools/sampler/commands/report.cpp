#include "analysis/drilldown/groups.h"
#include "analysis/report/views.h"
#include "by_flag.h"
#include "view_command.h"

namespace sampler {
namespace {

class ReportCommand : public ViewCommand {
  void DeclareViewFlags(Flags& flags) override { by_.Declare(flags); }

  CodeNeeds Needs() const override { return by_.Needs(); }

  absl::StatusOr<Table> BuildTable(const Input& input) override {
    const std::optional<Grouping> grouping = by_.grouping();
    if (!grouping) return ReportTable(input.profile, input.clock);
    return WithReportHeading(input.profile, input.clock,
                             GroupsTable(input.profile, input.clock, *grouping));
  }

  ByFlag by_;
};

const Registration<ReportCommand> kReport(
    "report", "The run, its top functions, waits and threads, on one screen");

}  // namespace
}  // namespace sampler
