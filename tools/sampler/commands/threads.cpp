#include "analysis/view/threads.h"

#include "view_command.h"

namespace sampler {
namespace {

class ThreadsCommand : public ViewCommand {
  absl::StatusOr<Table> BuildTable(const Input& input) override {
    return ThreadsTable(input.profile, input.clock);
  }
};

const Registration<ThreadsCommand> kThreads("threads", "Each thread's time, switches and faults");

}  // namespace
}  // namespace sampler
