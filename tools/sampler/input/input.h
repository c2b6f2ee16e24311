// The steps from a command line to the profile that a view shows:
//
//   FindProfiles -> LoadProfiles (files.h) -> Refinement (refine.h)
#pragma once

#include <string>
#include <vector>

#include "analysis/measure/measure.h"
#include "analysis/profile/status.h"
#include "cli/flags.h"
#include "input/refine.h"

namespace sampler {

struct Input {
  Profile profile;
  const Measure* measure = AllMeasures().front();
  std::vector<std::string> files;
  std::string filters;  // The flags that selected a part of the profile, such as "--thread main".

  // What the steps have to tell, such as what a filter removed. Views add both to their table.
  std::vector<std::string> notes;
  std::vector<Field> summary;

  // A filter cut through threads, so their system time and counts of events are estimates.
  bool has_estimated_events = false;

  bool asked_for_inlining = false;  // --inline

  Symbolizer* symbolizer = nullptr;  // Lives as long as the InputFlags.
};

class InputFlags {
 public:
  // Declares FILE..., --measure and the filters. Declare other positional arguments first.
  void Declare(Flags& flags);

  // The same without FILE..., for a command that finds its files in another way.
  void DeclareWithoutFiles(Flags& flags);

  absl::Status Check() const { return refinement_.Check(); }

  absl::StatusOr<Input> Load(CodeNeeds needs = {}) const { return Load(paths_, needs); }

  // `paths` are files and folders; none means the newest profile in the current folder.
  absl::StatusOr<Input> Load(const std::vector<std::string>& paths, CodeNeeds needs = {}) const;

  const SymbolFlags& symbols() const { return refinement_.symbols(); }

 private:
  std::vector<std::string> paths_;
  std::string measure_;
  Refinement refinement_;
};

}  // namespace sampler
