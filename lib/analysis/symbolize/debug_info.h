// Lines and inlined frames from a file's DWARF, through libdw. It uses no part of libdwfl, which
// would ask a debuginfod server for missing files.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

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
  // Null if the DWARF is unreadable. `file` must outlive the result.
  static std::unique_ptr<DebugInfo> Open(const BinaryFile& file);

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

 private:
  explicit DebugInfo(Dwarf* dwarf) : dwarf_(dwarf) {}

  Dwarf* dwarf_;
  DwarfNames names_;
};

}  // namespace sampler
