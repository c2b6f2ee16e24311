#include <filesystem>

#include "analysis/merge/unprofiled_children.h"
#include "analysis/profile/write.h"
#include "cli/command.h"
#include "input/input.h"

namespace sampler {
namespace {

class MergeCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.Value("-o,--output", "FILE", path_, "Write to this file (default: standard output)");
    input_.Declare(flags);
  }

  absl::Status Run() override {
    SAMPLER_ASSIGN_OR_RETURN(Input input,
                             input_.Load(CodeNeeds{.inlined_frames = true}, Reach::kFiles));
    if (!input.filters.empty()) SAMPLER_RETURN_IF_ERROR(MarkAsPart(input));
    for (const std::string& note : input.notes) PrintMessage(note);
    return WriteProfile(input.profile, path_);
  }

  absl::Status MarkAsPart(Input& input) const {
    for (const std::string& file : input.files) {
      std::error_code absent;
      if (!std::filesystem::equivalent(file, path_, absent)) continue;
      return Error("-o ", path_, " would replace a profile with a part of it; choose another name");
    }
    ForgetChildrensTime(input.profile);
    const Note note{
        .code = "filtered",
        .text = absl::StrCat("Only a part of the run: it was saved with ", input.filters, ".")};
    for (Process& process : input.profile.processes) process.notes.push_back(note);
    return absl::OkStatus();
  }

  InputFlags input_;
  std::string path_;
};

const Registration<MergeCommand> kMerge("merge", "Write several profiles as one");

}  // namespace
}  // namespace sampler
