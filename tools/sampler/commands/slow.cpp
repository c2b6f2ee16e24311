#include "analysis/views/calls/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class SlowCommand : public ViewCommand {
  CodeNeeds Needs() const override { return {.typical_calls = true}; }

  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    const std::vector<std::string> limits =
        input.slow_limits.empty() ? std::vector<std::string>{"p99"} : input.slow_limits;
    SAMPLER_ASSIGN_OR_RETURN(const auto things, FindSlowPasses(input.profile, limits));
    return SlowSheet(input.profile, things);
  }
};

const Registration<SlowCommand> kSlow("slow",
                                      "What slow calls and passes do that typical ones don't");

}  // namespace
}  // namespace sampler
