#include "analysis/views/run/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class ThreadsCommand : public ViewCommand {
  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    Sheet sheet = ThreadsSheet(input.profile, *input.measure);
    NoteEstimatedEvents(input, sheet);
    return sheet;
  }
};

const Registration<ThreadsCommand> kThreads("threads", "Each thread's time, switches and faults");

}  // namespace
}  // namespace sampler
