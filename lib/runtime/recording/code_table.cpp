#include "runtime/recording/code_table.h"

#include <sys/resource.h>

#include <algorithm>
#include <numeric>

#include "elf/demangle.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kLocationsPerBatch = 4096;
constexpr std::size_t kMostRememberedSerials = 65536;
constexpr std::size_t kMostHeldFiles = 16;
constexpr rlim_t kDescriptorLimitForHolding = 256;

std::size_t BytesOf(const Function& function) {
  std::size_t bytes = 2 * sizeof function + function.name.size() + function.symbol.size();
  for (const std::string& alias : function.aliases) bytes += sizeof alias + alias.size();
  return bytes;
}

}  // namespace

CodeTable::CodeTable(const Limits& limits, Notes& notes) : limits_(limits), notes_(notes) {
  modules_.push_back({.name = std::string(format::kGeneratedCode)});
  for (const std::string_view name : {format::kIncompleteFrame, format::kUnsampledFrame}) {
    const Place place{.offset = locations_.size()};
    locations_.Intern(place);
    function_of_location_.push_back(function_starts_.Intern(place));
    functions_.push_back({.name = std::string(name)});
  }
}

Index CodeTable::LocationAt(Address address, Nanoseconds time) {
  const Mapping* mapping = FindMapping(address, time);
  const Place place = mapping != nullptr ? Place{address - mapping->bias, ModuleOf(*mapping)}
                                         : Place{address, kGeneratedModule};
  const bool has_room = name_bytes_ < limits_.name_bytes;
  return locations_.Intern(place, has_room ? limits_.locations : 0);
}

Index CodeTable::ModuleOf(const Mapping& mapping) {
  if (auto known = module_by_serial_.find(mapping.serial); known != module_by_serial_.end()) {
    return known->second;
  }
  if (module_by_serial_.size() == kMostRememberedSerials) module_by_serial_.clear();
  const Module module = DescribeModule(mapping);
  const auto is_same = [&](const Module& other) { return other.IsSameFileAs(module); };
  const auto index = static_cast<Index>(std::ranges::find_if(modules_, is_same) - modules_.begin());
  if (index == SizeOf(modules_)) {
    if (name_bytes_ >= limits_.name_bytes) return kGeneratedModule;
    name_bytes_ += sizeof module + module.name.size() + module.path.size() + module.build_id.size();
    modules_.push_back(module);
  }
  if (module.serial > modules_[index].serial) modules_[index] = module;
  HoldFile(index);
  return module_by_serial_[mapping.serial] = index;
}

// A plugin may be rebuilt or removed while it runs. The system's libraries, which are stripped,
// have all of their symbols in memory.
void CodeTable::HoldFile(Index index) {
  const Module& module = modules_[index];
  const bool is_systems = module.path.starts_with("/usr/lib") || module.path.starts_with("/lib");
  if (module.is_program || is_systems || module.path.empty() || !module.IsLoaded()) return;
  // The latest to be loaded are the likeliest to be plugins.
  if (held_files_.size() == kMostHeldFiles) held_files_.erase(held_files_.begin());
  rlimit descriptors{};
  Syscall(SYS_getrlimit, RLIMIT_NOFILE, &descriptors);
  if (descriptors.rlim_cur >= kDescriptorLimitForHolding) held_files_[index] = OpenFileOf(module);
}

std::string CodeTable::NameOfVariable(Address address) {
  const std::optional<LoadedObject> object = FindLoadedObject(address);
  if (!object) return Hex(address);
  if (const UnwinderLock lock; lock.held()) RegisterMapping(lock, *object);
  const Mapping* mapping = FindMapping(address, Now());
  if (mapping == nullptr) return Hex(address);

  const Module& owner = modules_[ModuleOf(*mapping)];
  const std::uint64_t offset = address - mapping->bias;
  const std::optional<elf::ElfFile> file = OpenModule(owner);
  const elf::Owner variable = file ? elf::FindVariables(*file, {&offset, 1})[0] : elf::Owner{};
  if (variable.symbol.empty()) return owner.name + "+" + Hex(offset);
  const std::string name = elf::Demangle(variable.symbol, elf::kLongestSymbolOnSmallStack);
  return offset == variable.start ? name : name + "+" + Hex(offset - variable.start);
}

Index CodeTable::FunctionOf(Index location) {
  if (location >= SizeOf(function_of_location_)) NameNewLocations();
  return function_of_location_[location];
}

void CodeTable::Keep(const Subset& locations) {
  Subset functions(functions_.size());
  Index named = 0;
  locations.ForEach([&](Index location) {
    if (location >= SizeOf(function_of_location_)) return;
    functions.Use(function_of_location_[location]);
    function_of_location_[named++] = function_of_location_[location];
  });
  function_of_location_.resize(named);
  functions.Number();
  for (Index& function : function_of_location_) function = functions[function];
  for (Index function = 0; function < SizeOf(functions_); ++function) {
    if (functions[function] == kNone) {
      name_bytes_ -= BytesOf(functions_[function]);
    } else {
      std::swap(functions_[functions[function]], functions_[function]);
    }
  }
  functions_.resize(functions.count());
  function_starts_.Keep(functions);
  locations_.Keep(locations);
}

double CodeTable::fullness() const {
  return std::max(Limits::Fullness(locations_.size(), limits_.locations),
                  Limits::Fullness(name_bytes_, limits_.name_bytes));
}

void CodeTable::NameNewLocations() {
  while (function_of_location_.size() < locations_.size()) {
    const std::size_t first = function_of_location_.size();
    std::vector<Index> batch(std::min(locations_.size() - first, kLocationsPerBatch));
    std::iota(batch.begin(), batch.end(), static_cast<Index>(first));
    function_of_location_.resize(first + batch.size());
    std::sort(batch.begin(), batch.end(), [&](Index a, Index b) {
      return std::pair(locations_[a].module, locations_[a].offset) <
             std::pair(locations_[b].module, locations_[b].offset);
    });
    for (auto begin = batch.begin(); begin != batch.end();) {
      const std::int64_t module = locations_[*begin].module;
      const auto end = std::find_if(begin, batch.end(),
                                    [&](Index each) { return locations_[each].module != module; });
      NameLocations(static_cast<Index>(module), {begin, end});
      begin = end;
    }
  }
  std::erase_if(held_files_, [&](const auto& held) { return !modules_[held.first].IsLoaded(); });
}

void CodeTable::NameLocations(Index module, std::span<const Index> locations) {
  std::vector<std::uint64_t> offsets;
  std::vector<elf::Owner> owners;
  for (const Index location : locations) {
    offsets.push_back(locations_[location].offset);
    owners.push_back({.start = module == kGeneratedModule ? 0 : offsets.back()});
  }
  if (module != kGeneratedModule) {
    const auto held = held_files_.find(module);
    bool is_whole = true;
    const std::optional<elf::ElfFile> file = OpenModule(
        modules_[module], held != held_files_.end() ? &held->second : nullptr, &is_whole);
    if (file) owners = elf::FindFunctions(*file, offsets);
    const auto lacks_name = [](const elf::Owner& owner) { return owner.symbol.empty(); };
    if (!is_whole && std::ranges::any_of(owners, lacks_name)) {
      notes_.Add("unreadable-module", "Some functions have no names: " + modules_[module].path +
                                          " was removed, replaced or unreadable.");
    }
  }
  for (std::size_t i = 0; i < locations.size(); ++i) {
    function_of_location_[locations[i]] = AddFunction({owners[i].start, module}, owners[i]);
  }
}

Index CodeTable::AddFunction(const Place& start, const elf::Owner& owner) {
  const Index index = function_starts_.Intern(start);
  if (index < SizeOf(functions_)) return index;

  Function function;
  if (owner.symbol.empty() || name_bytes_ >= limits_.name_bytes) {
    function.named = false;
    function.name = modules_[start.module].name;
    if (start.module != kGeneratedModule) function.name += "+" + Hex(start.offset);
  } else {
    function.name =
        elf::NameOfSharedCode(owner.symbol, owner.aliases, elf::kLongestSymbolOnSmallStack);
    if (function.name != owner.symbol) function.symbol = owner.symbol;
    function.aliases = owner.aliases;
  }
  name_bytes_ += BytesOf(function);
  functions_.push_back(std::move(function));
  return index;
}

}  // namespace sampler::runtime
