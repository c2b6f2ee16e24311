#include "input.h"

#include "input_files.h"
#include "input_load.h"

namespace sampler {

void InputFlags::Declare(Flags& flags) {
  flags.Value("FILE", "", paths_, "Profiles or folders (default: the newest profile here)");
  DeclareWithoutFiles(flags);
}

void InputFlags::DeclareWithoutFiles(Flags& flags) {
  flags.Choice("--clock", {"cpu", "wall"}, clock_, "wall counts waiting too (default cpu)");
  refinement_.Declare(flags);
}

absl::StatusOr<Input> InputFlags::Load(const std::vector<std::string>& paths,
                                       CodeNeeds needs) const {
  Input input;
  const bool is_wall =
      clock_.empty() ? refinement_.SelectsWaiting() : clock_ == ClockName(Clock::kWall);
  input.clock = is_wall ? Clock::kWall : Clock::kCpu;
  SAMPLER_ASSIGN_OR_RETURN(input.files, FindProfiles(paths));
  SAMPLER_ASSIGN_OR_RETURN(input.profile, LoadProfiles(input.files));
  SAMPLER_RETURN_IF_ERROR(refinement_.Apply(input, needs));
  return input;
}

}  // namespace sampler
