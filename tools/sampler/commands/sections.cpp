#include "analysis/view/sections.h"

#include "view_command.h"

namespace sampler {
namespace {

class SectionsCommand : public ViewCommand {
  absl::StatusOr<Table> BuildTable(const Input& input) override {
    return SectionsTable(input.profile);
  }
};

const Registration<SectionsCommand> kSections("sections", "Count and time of each marked section");

}  // namespace
}  // namespace sampler
