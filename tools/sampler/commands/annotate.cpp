#include "analysis/symbolize/source_text.h"
#include "analysis/views/code/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

class AnnotateCommand : public ViewCommand {
  static constexpr std::int64_t kDefaultContextLines = 4;

  void DeclareViewFlags(Flags& flags) override {
    flags.Value("NAME", "", name_, "A function or a source file");
    flags.Require();
    flags.Switch("--asm", instructions_, "Show the instructions, with their source lines");
    flags.Value("--context", "N", context_lines_, "Lines around a costly one (default 4)");
  }

  CodeNeeds Needs() const override { return kSourceWithInlining; }

  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    if (context_lines_ < 0 || context_lines_ > kSourceContextLines) {
      return Error("--context takes a number from 0 to ", kSourceContextLines);
    }
    if (instructions_)
      return InstructionsSheet(input.profile, *input.measure, name_, *input.symbolizer);
    return SourceLinesSheet(input.profile, *input.measure, name_, static_cast<int>(context_lines_));
  }

  std::string name_;
  bool instructions_ = false;
  std::int64_t context_lines_ = kDefaultContextLines;
};

const Registration<AnnotateCommand> kAnnotate(
    "annotate", "The time of each line or instruction of a function or a file");

}  // namespace
}  // namespace sampler
