#include "analysis/views/run/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class StatCommand : public ViewCommand {
  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    Sheet sheet = StatSheet(input.profile);
    NoteEstimatedEvents(input, sheet);
    return sheet;
  }
};

const Registration<StatCommand> kStat(
    "stat", "CPU use, switches, faults, memory and counters, as perf stat tells them");

}  // namespace
}  // namespace sampler
