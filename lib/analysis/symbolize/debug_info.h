// Lines and inlined frames from a file's DWARF, through libdw.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/profile/status.h"
#include "analysis/symbolize/binary_file.h"
#include "analysis/symbolize/dwarf_names.h"

namespace sampler {

// The pointers live as long as the DebugInfo.
struct SourceFrame {
  const DeclaredFunction* function = nullptr;  // Null if DWARF has lines, but no function, there.
  const std::string* file = nullptr;           // Null if unknown.
  int line = 0;
};

// The function that holds an address, then those inlined there, outermost first. Each has the
// line where it calls the next. Empty if DWARF knows nothing of the address.
using InlineChain = std::vector<SourceFrame>;

class DebugInfo {
 public:
  // `file` must outlive the result.
  static absl::StatusOr<std::unique_ptr<DebugInfo>> Open(BinaryFile& file);

  // The file to which dwz has moved what several have in common. It must be given before any use,
  // or libdw would take whatever is at that path.
  struct SharedPart {
    std::string path;
    std::string build_id;
  };
  std::optional<SharedPart> NeededPart() const;
  void UsePart(std::unique_ptr<DebugInfo> part);

  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo();

  // A chain for each of the sorted `offsets`. Asking for all at once reads each unit just once.
  // `progress` is given the number of offsets done so far.
  std::vector<InlineChain> Resolve(
      std::span<const std::uint64_t> offsets,
      const std::function<void(std::size_t)>& progress = [](std::size_t /*done*/) {});

  // Every function of which some code was inlined. Reads all units.
  std::set<const DeclaredFunction*> InlinedFunctions();

  // Whether Resolve has missed a .dwo file, and so the inlined functions of some code.
  bool lacks_split_units() const { return lacks_split_units_; }

 private:
  DebugInfo(Dwarf* dwarf, std::string_view line_programs)
      : dwarf_(dwarf), line_programs_(line_programs) {}

  Dwarf* dwarf_;
  std::string_view line_programs_;
  std::unique_ptr<DebugInfo> shared_part_;
  bool lacks_split_units_ = false;
  DwarfNames names_;
};

}  // namespace sampler
