#include "cli/command.h"
#include "compare/diff_flags.h"

namespace sampler {
namespace {

class DiffCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.Value("OLD", "", old_path_, "A profile, or a folder of repeated runs");
    flags.Require();
    flags.Value("NEW", "", new_path_, "Likewise");
    flags.Require();
    flags.Switch(
        "--interleaved", interleaved_,
        "The runs took turns on one machine: a change common to all rows is the program's");
    diff_.Declare(flags);
  }

  absl::Status Run() override {
    SAMPLER_ASSIGN_OR_RETURN(const int code, diff_.Run(old_path_, new_path_, interleaved_));
    set_exit_code(code);
    return absl::OkStatus();
  }

  std::string old_path_;
  std::string new_path_;
  bool interleaved_ = false;
  DiffFlags diff_;
};

const Registration<DiffCommand> kDiff("diff", "Say what got slower or faster, and what is noise");

}  // namespace
}  // namespace sampler
