#include "output/page_output.h"

#include <filesystem>

#include "analysis/html/profile_page.h"
#include "analysis/views/calls/inlined_probes.h"
#include "analysis/views/run/run_summary.h"
#include "cli/command.h"
#include "output/output.h"

namespace sampler {
namespace {

// What to give a view so that it reads the same. The file of a lone process would lose its
// unprofiled children, which the newest run has.
std::vector<std::string> PathsThatRepeat(const Input& input) {
  const std::vector<std::string>& paths =
      input.typed_paths.empty() ? input.files : input.typed_paths;
  const bool is_lone_parent =
      ProcessCount(input.profile) == 1 && input.profile.processes.size() > 1;
  const bool is_one_file = paths.size() == 1 && paths == input.files;
  return is_lone_parent && is_one_file ? std::vector<std::string>() : paths;
}

}  // namespace

void PageOutput::Declare(Flags& flags) {
  flags.Switch("--no-source", no_source_, "Leave source text out");
}

// The page folds inlined frames itself, so that its reader can switch.
CodeNeeds PageOutput::needs() const {
  return {.detail = no_source_ ? CodeDetail::kLines : CodeDetail::kSource, .inlined_frames = true};
}

absl::Status PageOutput::Write(Input input, const std::string& path) const {
  const ProfilePageOptions options{
      .measure = input.measure,
      .show_inlined = input.asked_for_inlining,
      .with_source = !no_source_,
      .notes = input.notes,
      .inlined_probes = FindInlinedProbes(input.profile, *input.symbolizer),
      .paths = PathsThatRepeat(input),
      .flags = input.typed_flags};
  SAMPLER_ASSIGN_OR_RETURN(const std::string page, ProfilePage(std::move(input.profile), options));
  return WriteSparingProfiles(path, page);
}

absl::Status PageOutput::WriteBeside(Input input) const {
  std::filesystem::path path = input.files.front();
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored) || path.parent_path() == "/dev") {
    return Error("the profile is not in a folder, so name the page with -o");
  }
  if (path.extension() == ".json") path.replace_extension();
  path += ".html";
  SAMPLER_RETURN_IF_ERROR(Write(std::move(input), path));
  PrintMessage("wrote " + path.string());
  return absl::OkStatus();
}

}  // namespace sampler
