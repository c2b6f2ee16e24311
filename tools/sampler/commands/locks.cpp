#include "analysis/views/run/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class LocksCommand : public ViewCommand {
  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    return LocksSheet(input.profile);
  }
};

const Registration<LocksCommand> kLocks(
    "locks", "Contended mutexes with their waiters and holders, and deadlocks");

}  // namespace
}  // namespace sampler
