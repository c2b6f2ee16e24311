// The names of functions and source files in DWARF, each worked out once.
#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

namespace sampler {

// One object stands for a function's own code and for all its inlined copies in a unit.
struct DeclaredFunction {
  std::string name;
  std::string symbol;  // The mangled name, if DWARF has one.
};

class DwarfNames {
 public:
  // `die` is a subprogram or an inlined subroutine.
  const DeclaredFunction& FunctionOf(Dwarf_Die die);

  // The full path of a file that `unit` calls `name`. Null if that is.
  const std::string* PathOf(Dwarf_Die& unit, const char* name);

 private:
  std::unordered_map<const void*, DeclaredFunction> functions_;
  std::map<std::pair<const void*, const char*>, std::string> paths_;
};

}  // namespace sampler
