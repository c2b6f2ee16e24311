#include "analysis/report/views.h"
#include "view_command.h"

namespace sampler {
namespace {

class StatCommand : public ViewCommand {
  absl::StatusOr<Table> BuildTable(const Input& input) override {
    Table table = StatTable(input.profile);
    NoteEstimatedEvents(input, table);
    return table;
  }
};

const Registration<StatCommand> kStat(
    "stat", "CPU use, switches, faults, memory and counters, as perf stat tells them");

}  // namespace
}  // namespace sampler
