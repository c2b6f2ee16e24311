#include "analysis/views/run/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class ProcessesCommand : public ViewCommand {
  void DeclareViewFlags(Flags& flags) override {
    flags.Switch("--tree", as_tree_, "Show each process under its parent, with the time below it");
  }

  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    return (as_tree_ ? ProcessTreeSheet : ProcessesSheet)(input.profile, *input.measure);
  }

  bool as_tree_ = false;
};

const Registration<ProcessesCommand> kProcesses("processes",
                                                "Each process's or rank's time, and the imbalance");

}  // namespace
}  // namespace sampler
