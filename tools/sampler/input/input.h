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

  // To repeat the input: the files and folders, and each flag of the Refinement with its value.
  std::vector<std::string> typed_paths;
  std::vector<std::vector<std::string>> typed_flags;

  // What the steps have to tell, such as what a filter removed. Views add both to their table.
  std::vector<std::string> notes;
  std::vector<Field> summary;

  // A filter cut through threads, so their system time and counts of events are estimates.
  bool has_estimated_events = false;

  std::vector<std::string> slow_limits;  // Of --slower-than.
  std::vector<std::string> findings;     // For the report: what only an earlier step could see.

  bool asked_for_inlining = false;  // --inline

  Symbolizer* symbolizer = nullptr;  // Lives as long as the InputFlags.
};

// How much a command makes of its files.
enum class Reach : std::uint8_t {
  kFiles,  // Just what they hold, as comparing and merging need.
  kTree,   // Several processes, or a folder, also get the time of their unprofiled children.
  kRun,    // So does a lone process that is all of its run; and no path means the newest run.
};

class InputFlags {
 public:
  // Declares FILE..., --measure and the filters. Declare other positional arguments first.
  void Declare(Flags& flags);

  // The same without FILE..., for a command that finds its files in another way.
  void DeclareWithoutFiles(Flags& flags);

  absl::Status Check() const { return refinement_.Check(); }

  absl::StatusOr<Input> Load(CodeNeeds needs, Reach reach) const {
    return Load(paths_, needs, reach);
  }

  // `paths` are files and folders; none means the newest profile in the current folder.
  absl::StatusOr<Input> Load(const std::vector<std::string>& paths, CodeNeeds needs = {},
                             Reach reach = Reach::kFiles) const;

  bool MeasuresCriticalPath() const;
  bool has_paths() const { return !paths_.empty(); }
  const SymbolFlags& symbols() const { return refinement_.symbols(); }

 private:
  std::vector<std::string> paths_;
  std::string measure_;
  Refinement refinement_;
};

}  // namespace sampler
