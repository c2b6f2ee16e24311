// What `sampler diff` and `sampler compare` share: their flags, and the way from two sets of
// profiles to the output and the exit code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/profile/status.h"
#include "cli/flags.h"
#include "input/input.h"
#include "output/output.h"

namespace sampler {

class DiffFlags {
 public:
  void Declare(Flags& flags);

  // What can be checked before any run is made.
  absl::Status Check() const;

  // Each side is a profile or a folder. Returns the exit code: 1 if the gate fails, else 0.
  absl::StatusOr<int> Run(const std::string& old_path, const std::string& new_path,
                          bool interleaved) const;

 private:
  bool total_ = false;
  std::string by_ = "function";
  std::optional<std::string> fail_above_;
  InputFlags input_;
  OutputFlags output_;
};

// Loads one side or revision. Errors, and what is added to `notes`, start with `title`.
absl::StatusOr<Input> LoadRuns(const InputFlags& flags, const std::vector<std::string>& paths,
                               CodeNeeds needs, const std::string& title,
                               std::vector<std::string>& notes);

}  // namespace sampler
