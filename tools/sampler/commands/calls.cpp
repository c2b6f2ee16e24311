#include "analysis/views/calls/inlined_probes.h"
#include "analysis/views/calls/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class CallsCommand : public ViewCommand {
  void DeclareViewFlags(Flags& flags) override {
    flags.Switch("--log", log_, "List the kept calls in time order, with their stacks");
  }

  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    if (log_) return CallLogSheet(input.profile);
    return CallTotalsSheet(input.profile, FindInlinedProbes(input.profile, *input.symbolizer));
  }

  bool log_ = false;
};

const Registration<CallsCommand> kCalls("calls", "Counts and times of the probed functions' calls");

}  // namespace
}  // namespace sampler
