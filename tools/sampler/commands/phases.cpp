#include "analysis/report/views.h"
#include "view_command.h"

namespace sampler {
namespace {

class PhasesCommand : public ViewCommand {
  absl::StatusOr<Table> BuildTable(const Input& input) override {
    return PhasesTable(input.profile, input.clock);
  }
};

const Registration<PhasesCommand> kPhases("phases", "The phases of a run");

}  // namespace
}  // namespace sampler
