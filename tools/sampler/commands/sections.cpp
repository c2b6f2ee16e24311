#include "analysis/views/calls/sections.h"

#include "commands/view_command.h"

namespace sampler {
namespace {

class SectionsCommand : public ViewCommand {
  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    return SectionsSheet(input.profile);
  }
};

const Registration<SectionsCommand> kSections("sections", "Count and time of each marked section");

}  // namespace
}  // namespace sampler
