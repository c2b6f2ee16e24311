#include "analysis/report/views.h"
#include "view_command.h"

namespace sampler {
namespace {

class CoresCommand : public ViewCommand {
  absl::StatusOr<Table> BuildTable(const Input& input) override {
    return CoresTable(input.profile);
  }
};

const Registration<CoresCommand> kCores("cores", "Which thread ran on which core");

}  // namespace
}  // namespace sampler
