// A subcommand that shows a sheet of a profile. It gets the input and output flags, and only
// has to build the sheet; callers.cpp is the shortest example.
#pragma once

#include "cli/command.h"
#include "input/input.h"
#include "output/output.h"

namespace sampler {

// Adds what the reader must know about the profile, and about what the input steps did to it.
void AddInputNotes(const Input& input, std::string_view view, Sheet& sheet);

// The report, with what the input steps found. It ends with commands that read `paths` again.
Sheet ReportOf(const Input& input, const std::optional<std::vector<std::string>>& paths);

class ViewCommand : public Command {
 public:
  void DeclareFlags(Flags& flags) final;
  absl::Status Run() final;

 protected:
  // The view's own flags, and positional arguments that come before FILE.
  virtual void DeclareViewFlags(Flags& /*flags*/) {}

  // Called once the flags are parsed.
  virtual CodeNeeds Needs() const { return {}; }

  // `input` outlives the sheet, so Sheet::text may refer to it.
  virtual absl::StatusOr<Sheet> BuildSheet(const Input& input) = 0;

 private:
  InputFlags input_;
  OutputFlags output_;
};

}  // namespace sampler
