#include "analysis/report/views.h"
#include "view_command.h"

namespace sampler {
namespace {

class ThreadsCommand : public ViewCommand {
  absl::StatusOr<Table> BuildTable(const Input& input) override {
    Table table = ThreadsTable(input.profile, input.clock);
    NoteEstimatedEvents(input, table);
    return table;
  }
};

const Registration<ThreadsCommand> kThreads("threads", "Each thread's time, switches and faults");

}  // namespace
}  // namespace sampler
