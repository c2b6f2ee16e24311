#include "analysis/profile/write.h"
#include "cli/command.h"
#include "input.h"

namespace sampler {
namespace {

class MergeCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.Value("-o,--output", "FILE", path_, "Write to this file (default: standard output)");
    input_.Declare(flags);
  }

  absl::Status Run() override {
    SAMPLER_ASSIGN_OR_RETURN(const Input input, input_.Load(CodeNeeds{.inlined_frames = true}));
    for (const std::string& note : input.notes) PrintMessage(note);
    return WriteProfile(input.profile, path_);
  }

  InputFlags input_;
  std::string path_;
};

const Registration<MergeCommand> kMerge("merge", "Write several profiles as one");

}  // namespace
}  // namespace sampler
