#include "analysis/views/run/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class PhasesCommand : public ViewCommand {
  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    return PhasesSheet(input.profile, *input.measure);
  }
};

const Registration<PhasesCommand> kPhases("phases", "The phases of a run");

}  // namespace
}  // namespace sampler
