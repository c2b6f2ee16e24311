#include "view_command.h"

namespace sampler {

void ViewCommand::DeclareFlags(Flags& flags) {
  DeclareViewFlags(flags);
  input_.Declare(flags);
  output_.Declare(flags);
}

absl::Status ViewCommand::Run() {
  SAMPLER_ASSIGN_OR_RETURN(const Input input, input_.Load(Needs()));
  SAMPLER_ASSIGN_OR_RETURN(Table table, BuildTable(input));
  table.notes.insert(table.notes.begin(), input.notes.begin(), input.notes.end());
  table.summary.insert(table.summary.end(), input.summary.begin(), input.summary.end());
  return output_.Write(table);
}

}  // namespace sampler
