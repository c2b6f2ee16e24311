#include "input/input.h"

#include "analysis/profile/folder.h"
#include "input/files.h"

namespace sampler {
namespace {

// The newest profile of a `make` or a shell script is only that of its first process.
void NoteTheRestOfTheRun(Input& input) {
  const std::vector<Process>& processes = input.profile.processes;
  if (processes.size() > 1 || processes[0].run.empty()) return;
  std::vector<std::string> others = ProfilesOfRunIn(".", processes[0].run);
  if (std::erase(others, input.files[0]) == 0 || others.empty()) return;
  input.notes.push_back(
      absl::StrCat("This is only ", input.files[0], ". Its run also wrote ", others[0],
                   others.size() > 1 ? absl::StrCat(" and ", others.size() - 1, " more") : "",
                   "; name several files, or their folder, to see them as one."));
}

}  // namespace

void InputFlags::Declare(Flags& flags) {
  flags.Value("FILE", "", paths_, "Profiles or folders (default: the newest profile here)");
  DeclareWithoutFiles(flags);
}

void InputFlags::DeclareWithoutFiles(Flags& flags) {
  std::vector<std::string> names;
  for (const Measure* measure : AllMeasures()) names.emplace_back(measure->name);
  flags.Choice("--clock,--measure", names, measure_, "wall counts waiting too (default cpu)");
  refinement_.Declare(flags);
}

absl::StatusOr<Input> InputFlags::Load(const std::vector<std::string>& paths,
                                       CodeNeeds needs) const {
  Input input;
  if (refinement_.SelectsWaiting()) input.measure = input.measure->with_waiting;
  for (const Measure* measure : AllMeasures()) {
    if (measure->name == measure_) input.measure = measure;
  }
  SAMPLER_ASSIGN_OR_RETURN(input.files, FindProfiles(paths));
  SAMPLER_ASSIGN_OR_RETURN(input.profile, LoadProfiles(input.files));
  if (paths.empty()) NoteTheRestOfTheRun(input);
  SAMPLER_RETURN_IF_ERROR(refinement_.Apply(input, needs));
  return input;
}

}  // namespace sampler
