#include "analysis/report/views.h"
#include "view_command.h"

namespace sampler {
namespace {

class ReportCommand : public ViewCommand {
  absl::StatusOr<Table> BuildTable(const Input& input) override {
    return ReportTable(input.profile, input.clock);
  }
};

const Registration<ReportCommand> kReport(
    "report", "The run, its top functions, waits and threads, on one screen");

}  // namespace
}  // namespace sampler
