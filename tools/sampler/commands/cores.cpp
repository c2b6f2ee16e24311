#include "analysis/views/run/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class CoresCommand : public ViewCommand {
  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    return CoresSheet(input.profile);
  }
};

const Registration<CoresCommand> kCores("cores", "Which thread ran on which core");

}  // namespace
}  // namespace sampler
