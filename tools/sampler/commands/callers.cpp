#include "analysis/views/code/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class CallersCommand : public ViewCommand {
  void DeclareViewFlags(Flags& flags) override {
    flags.Value("FUNCTION", "", function_, "A function's name, or a glob");
    flags.Require();
  }

  CodeNeeds Needs() const override { return kSourceWithInlining; }

  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    return CallersSheet(input.profile, *input.measure, function_);
  }

  std::string function_;
};

const Registration<CallersCommand> kCallers("callers",
                                            "A function's callers and callees, by call site");

}  // namespace
}  // namespace sampler
