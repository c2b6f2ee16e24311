#include "cli/command.h"
#include "input/input.h"
#include "output/page_output.h"

namespace sampler {
namespace {

class HtmlCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.Value("-o,--output", "FILE", path_,
                "Write here (default: the profile's name with .html)");
    page_.Declare(flags);
    input_.Declare(flags);
  }

  absl::Status Run() override {
    SAMPLER_ASSIGN_OR_RETURN(Input input, input_.Load(page_.needs(), Reach::kTree));
    for (const std::string& note : input.notes) PrintMessage(note);
    if (path_.empty()) return page_.WriteBeside(std::move(input));
    return page_.Write(std::move(input), path_);
  }

  InputFlags input_;
  PageOutput page_;
  std::string path_;
};

const Registration<HtmlCommand> kHtml("html", "Write one self-contained page for a browser");

}  // namespace
}  // namespace sampler
