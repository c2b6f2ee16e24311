#include "analysis/views/run/processes.h"

#include "commands/view_command.h"

namespace sampler {
namespace {

class ProcessesCommand : public ViewCommand {
  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    return ProcessesSheet(input.profile, *input.measure);
  }
};

const Registration<ProcessesCommand> kProcesses("processes",
                                                "Each process's or rank's time, and the imbalance");

}  // namespace
}  // namespace sampler
