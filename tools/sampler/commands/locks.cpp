#include "analysis/report/views.h"
#include "view_command.h"

namespace sampler {
namespace {

class LocksCommand : public ViewCommand {
  absl::StatusOr<Table> BuildTable(const Input& input) override {
    return LocksTable(input.profile);
  }
};

const Registration<LocksCommand> kLocks(
    "locks", "Contended mutexes with their waiters and holders, and deadlocks");

}  // namespace
}  // namespace sampler
