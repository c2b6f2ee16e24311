#include "commands/view_command.h"

#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/views.h"

namespace sampler {

void AddInputNotes(const Input& input, Sheet& sheet) {
  std::vector<std::string> notes = ProfileNotes(input.profile);
  notes.insert(notes.end(), input.notes.begin(), input.notes.end());
  sheet.notes.insert(sheet.notes.begin(), notes.begin(), notes.end());
  sheet.summary.insert(sheet.summary.end(), input.summary.begin(), input.summary.end());
}

Sheet ReportOf(const Input& input) {
  Sheet sheet = ReportSheet(input.profile, *input.measure);
  sheet.notes.insert(sheet.notes.end(), input.findings.begin(), input.findings.end());
  return sheet;
}

void ViewCommand::DeclareFlags(Flags& flags) {
  DeclareViewFlags(flags);
  input_.Declare(flags);
  output_.Declare(flags);
}

absl::Status ViewCommand::Run() {
  // A script that reads the newest file goes on getting that.
  const bool reads_run = !input_.has_paths() && output_.format() == "text";
  SAMPLER_ASSIGN_OR_RETURN(const Input input,
                           input_.Load(Needs(), reads_run ? Reach::kRun : Reach::kTree));
  absl::StatusOr<Sheet> sheet = BuildSheet(input);
  if (!sheet.ok()) {
    if (input.filters.empty()) return sheet.status();
    return Error("after ", input.filters, ", ", sheet.status().message());
  }
  AddInputNotes(input, *sheet);
  return output_.Write(*sheet);
}

}  // namespace sampler
