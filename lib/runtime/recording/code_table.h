// Modules, the places in them that were sampled, and the functions that those belong to.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>

#include "elf/symbol_lookup.h"
#include "runtime/recording/intern_table.h"
#include "runtime/recording/limits.h"
#include "runtime/recording/module_file.h"
#include "runtime/recording/notes.h"
#include "runtime/recording/subset.h"

namespace sampler::runtime {

// An offset in a module.
struct Place {
  std::uint64_t offset = 0;
  std::int64_t module = kNone;

  bool operator==(const Place&) const = default;
};

struct Function {
  std::string name;
  std::string symbol;  // If it differs from the name.
  bool named = true;
  std::vector<std::string> aliases;
};

class CodeTable {
 public:
  static constexpr Index kIncompleteLocation = 0;
  static constexpr Index kUnsampledLocation = 1;

  CodeTable(const Limits& limits, Notes& notes);

  // kNone if the table is full.
  Index LocationAt(Address address, Nanoseconds time);

  // The symbol of a variable, or else its address.
  std::string NameOfVariable(Address address);

  // Finds the functions of all new locations. It reads symbol tables, so batches pay.
  void NameNewLocations();

  // For when descriptors get scarce, or the collector's thread is about to end.
  void CloseFiles() { held_files_.clear(); }

  Index FunctionOf(Index location);

  // Forgets all other locations, and the functions that only those were in.
  void Keep(const Subset& locations);

  // From 0 to 1.
  double fullness() const;

  const Place& location(Index index) const { return locations_[index]; }
  const Function& function(Index index) const { return functions_[index]; }
  const Place& function_start(Index index) const { return function_starts_[index]; }
  const Module& module(Index index) const { return modules_[index]; }
  std::size_t location_count() const { return locations_.size(); }
  std::size_t function_count() const { return functions_.size(); }
  std::size_t module_count() const { return modules_.size(); }

 private:
  static constexpr Index kGeneratedModule = 0;

  Index ModuleOf(const Mapping& mapping);
  void HoldFile(Index module);
  void NameLocations(Index module, std::span<const Index> locations);
  Index AddFunction(const Place& start, const elf::Owner& owner);

  const Limits& limits_;
  Notes& notes_;
  std::deque<Module> modules_;
  std::unordered_map<std::uint64_t, Index> module_by_serial_;
  std::map<Index, Descriptor> held_files_;  // By module.
  InternTable<Place> locations_;
  std::deque<Index> function_of_location_;  // Shorter than locations_ until they are named.
  InternTable<Place> function_starts_;
  std::deque<Function> functions_;
  std::size_t name_bytes_ = 0;
};

}  // namespace sampler::runtime
