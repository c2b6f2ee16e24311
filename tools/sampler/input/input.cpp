#include "input/input.h"

#include <algorithm>
#include <filesystem>

#include "analysis/measure/critical_time.h"
#include "analysis/merge/unprofiled_children.h"
#include "analysis/profile/folder.h"
#include "analysis/render/text.h"
#include "input/files.h"

namespace sampler {
namespace {

// The newest profile of a `make` or a shell script is only that of its first process.
absl::Status TakeInTheRestOfTheRun(Input& input, Reach reach) {
  const Process& newest = input.profile.processes[0];
  const bool is_snapshot = newest.ended_by == format::kEndedBySnapshot;
  // A merged or recorded file is whole as it is.
  if (input.profile.processes.size() > 1 || newest.run.empty()) return absl::OkStatus();
  std::vector<std::string> others = ProfilesOfRunIn(".", newest.run);
  if (std::erase(others, input.files[0]) == 0 || others.empty()) return absl::OkStatus();
  if (reach == Reach::kRun && !is_snapshot) {
    input.files.insert(input.files.end(), others.begin(), others.end());
    SAMPLER_ASSIGN_OR_RETURN(input.profile, LoadProfiles(input.files));
    return absl::OkStatus();
  }
  input.notes.push_back(
      absl::StrCat("This is only ", input.files[0], ". Its run also wrote ", others[0],
                   others.size() > 1 ? absl::StrCat(" and ", others.size() - 1, " more") : "",
                   "; name several files, or their folder, to see them as one."));
  return absl::OkStatus();
}

void AddTheRestOfTheTree(Input& input) {
  const Nanoseconds added_ns = AddUnprofiledChildren(input.profile);
  if (added_ns == 0) return;
  input.notes.push_back(absl::StrCat(
      FormatDuration(added_ns), " of CPU time is ", std::string(format::kUnprofiledChildren),
      ", known only from their parents: they lacked the library, were killed or left no profile. "
      "The exits of all others count there too."));
}

bool IsFolder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

}  // namespace

void InputFlags::Declare(Flags& flags) {
  flags.Value("FILE", "", paths_, "Profiles or folders (default: the newest profile here)");
  DeclareWithoutFiles(flags);
}

void InputFlags::DeclareWithoutFiles(Flags& flags) {
  std::vector<std::string> names;
  for (const Measure* measure : AllMeasures()) names.emplace_back(measure->name);
  flags.Choice("--clock,--measure", names, measure_,
               "wall counts waiting too; user and system split cpu; critical is what held up the "
               "end; the rest need --heap (default cpu)");
  refinement_.Declare(flags);
}

bool InputFlags::MeasuresCriticalPath() const { return measure_ == kCriticalTime.name; }

absl::StatusOr<Input> InputFlags::Load(const std::vector<std::string>& paths, CodeNeeds needs,
                                       Reach reach) const {
  Input input{.typed_paths = paths, .typed_flags = refinement_.TypedFlags()};
  if (refinement_.SelectsWaiting()) input.measure = input.measure->with_waiting;
  for (const Measure* measure : AllMeasures()) {
    if (measure->name == measure_) input.measure = measure;
  }
  SAMPLER_ASSIGN_OR_RETURN(input.files, FindProfiles(paths));
  SAMPLER_ASSIGN_OR_RETURN(input.profile, LoadProfiles(input.files));
  if (paths.empty()) SAMPLER_RETURN_IF_ERROR(TakeInTheRestOfTheRun(input, reach));
  const bool is_tree = input.profile.processes.size() > 1 || std::ranges::any_of(paths, IsFolder);
  if (reach == Reach::kRun || (reach == Reach::kTree && is_tree)) AddTheRestOfTheTree(input);
  SAMPLER_RETURN_IF_ERROR(refinement_.Apply(input, needs));
  if (std::string note = input.measure->blindness(input.profile).note; !note.empty()) {
    input.notes.push_back(std::move(note));
  }
  return input;
}

}  // namespace sampler
