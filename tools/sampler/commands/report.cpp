#include "analysis/drilldown/groups.h"
#include "analysis/report/views.h"
#include "view_command.h"

namespace sampler {
namespace {

class ReportCommand : public ViewCommand {
  void DeclareViewFlags(Flags& flags) override {
    flags.Choice("--by", {"function", "line", "file", "module"}, by_,
                 "What a row stands for (default function)");
  }

  CodeNeeds Needs() const override {
    if (by_ == "line") return kSourceWithInlining;
    if (by_ == "file") return {.detail = CodeDetail::kLines, .inlined_frames = true};
    return {};
  }

  absl::StatusOr<Table> BuildTable(const Input& input) override {
    if (by_ == "function") return ReportTable(input.profile, input.clock);
    Grouping grouping = Grouping::kModule;
    if (by_ == "line") grouping = Grouping::kLine;
    if (by_ == "file") grouping = Grouping::kFile;
    return WithReportHeading(input.profile, input.clock,
                             GroupsTable(input.profile, input.clock, grouping));
  }

  std::string by_ = "function";
};

const Registration<ReportCommand> kReport(
    "report", "The run, its top functions, waits and threads, on one screen");

}  // namespace
}  // namespace sampler
