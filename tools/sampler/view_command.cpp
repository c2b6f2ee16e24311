#include "view_command.h"

#include "analysis/report/run_summary.h"

namespace sampler {

void AddInputNotes(const Input& input, Table& table) {
  std::vector<std::string> notes = ProfileNotes(input.profile);
  notes.insert(notes.end(), input.notes.begin(), input.notes.end());
  table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
  table.summary.insert(table.summary.end(), input.summary.begin(), input.summary.end());
}

void NoteEstimatedEvents(const Input& input, Table& table) {
  if (!input.has_estimated_events) return;
  table.notes.emplace_back(
      "The filters cut through threads, so system time and counts of events are estimates.");
}

void ViewCommand::DeclareFlags(Flags& flags) {
  DeclareViewFlags(flags);
  input_.Declare(flags);
  output_.Declare(flags);
}

absl::Status ViewCommand::Run() {
  SAMPLER_ASSIGN_OR_RETURN(const Input input, input_.Load(Needs()));
  absl::StatusOr<Table> table = BuildTable(input);
  if (!table.ok()) {
    if (input.filters.empty()) return table.status();
    return Error("after ", input.filters, ", ", table.status().message());
  }
  AddInputNotes(input, *table);
  return output_.Write(*table);
}

}  // namespace sampler
