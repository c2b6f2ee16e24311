#include "analysis/view/processes.h"

#include "view_command.h"

namespace sampler {
namespace {

class ProcessesCommand : public ViewCommand {
  absl::StatusOr<Table> BuildTable(const Input& input) override {
    return ProcessesTable(input.profile, input.clock);
  }
};

const Registration<ProcessesCommand> kProcesses("processes",
                                                "Each process's or rank's time, and the imbalance");

}  // namespace
}  // namespace sampler
