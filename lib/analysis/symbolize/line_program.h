// Runs the program in .debug_line that maps a unit's addresses to lines.
//
// libdw sorts all of a unit's rows into one table. But a linker that discards a function leaves its
// rows behind, counted from address 0, where they mingle with those of live code.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace sampler {

struct LineOfCode {
  std::uint64_t file = 0;  // In the unit's list of files.
  int line = 0;
  bool found = false;
};

// Whether the linker has put this in place of the address of code that it discarded.
inline bool IsDiscarded(std::uint64_t address) {
  return address <= 1 || address >= ~std::uint64_t{1};
}

// `program` starts at the unit's header, and may be damaged. `offsets` are sorted.
std::vector<LineOfCode> FindLines(std::string_view program, std::span<const std::uint64_t> offsets);

}  // namespace sampler
