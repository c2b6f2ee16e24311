#include "analysis/symbolize/symbolize.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "analysis/profile/frames.h"
#include "analysis/symbolize/code_tables.h"
#include "analysis/symbolize/module_files.h"
#include "analysis/symbolize/openmp.h"
#include "analysis/symbolize/perf_map.h"
#include "analysis/symbolize/source_text.h"
#include "base/function_name.h"
#include "elf/demangle.h"
#include "elf/symbol_lookup.h"

namespace sampler {
namespace {

// Each holds up to three descriptors, and a process may have only 1,024.
constexpr std::size_t kMostOpenModules = 250;

// For each module, the locations that debug information has not been asked about, by offset.
std::vector<std::vector<Index>> PendingLocations(const Profile& profile) {
  std::vector<std::vector<Index>> pending(profile.modules.size());
  // In a merge of symbolized and raw profiles, a module has locations of both kinds.
  for (Ref<Location> index = 0; index < std::ssize(profile.locations); ++index) {
    const Location& location = profile.locations[index];
    const Ref<Module> module = profile.functions[location.function].module;
    if (module == kNone || profile.modules[module].symbolized) continue;
    if (location.file == kNone && !location.inlined) pending[module].push_back(index);
  }
  for (std::vector<Index>& locations : pending) {
    std::ranges::sort(locations, {}, [&](Index index) { return profile.locations[index].offset; });
  }
  return pending;
}

std::vector<std::uint64_t> OffsetsOf(const Profile& profile, const std::vector<Index>& locations) {
  std::vector<std::uint64_t> offsets;
  offsets.reserve(locations.size());
  for (const Index index : locations) offsets.push_back(profile.locations[index].offset);
  return offsets;
}

// The library leaves the longest symbols mangled, and its earlier versions knew only C++.
void DemangleTheRest(Profile& profile) {
  const auto has_rust_hash = [](std::string_view name) {
    constexpr std::size_t kHashBytes = sizeof "::h0123456789abcdef" - 1;
    name = base::WithoutCloneSuffix(name);
    return name.size() > kHashBytes && name.substr(name.size() - kHashBytes).starts_with("::h");
  };
  for (Function& function : profile.functions) {
    const bool has_symbol = !function.symbol.empty();
    const bool is_mangled = !has_symbol || function.name.starts_with(function.symbol);
    if (!function.named || !(is_mangled || has_rust_hash(function.name))) continue;
    const std::string symbol = has_symbol ? function.symbol : function.name;
    if (elf::Demangle(symbol) == symbol) continue;
    function.name = elf::NameOfSharedCode(symbol, function.aliases);
    function.symbol = symbol;
  }
}

// The changes to one profile, which Finish applies to its stacks.
class CodeEditor {
 public:
  explicit CodeEditor(Profile& profile) : profile_(profile), tables_(profile) {}

  // `symbols` is asked only if a name is missing.
  void NameFunctions(const std::function<const BinaryFile*()>& symbols, Ref<Module> module,
                     std::vector<Index> locations) {
    std::erase_if(locations, [&](Index index) {
      return profile_.functions[profile_.locations[index].function].named;
    });
    const BinaryFile* file = locations.empty() ? nullptr : symbols();
    if (file == nullptr) return;
    const std::vector<elf::Owner> owners =
        elf::FindFunctions(file->tables(), OffsetsOf(profile_, locations));
    for (std::size_t position = 0; position < owners.size(); ++position) {
      const auto& [start, symbol, aliases] = owners[position];
      if (symbol.empty()) continue;
      const std::string name = elf::NameOfSharedCode(symbol, aliases);
      profile_.locations[locations[position]].function =
          tables_.FunctionByOffset({.name = name,
                                    .symbol = name == symbol ? "" : symbol,
                                    .module = module,
                                    .offset = start,
                                    .aliases = aliases});
      has_renamed_ = true;
    }
  }

  void AddLines(Ref<Module> module, const std::vector<Index>& locations,
                const std::vector<InlineChain>& chains) {
    // Inlined copies of a function that also ran on its own take the name of its symbol.
    absl::flat_hash_map<const DeclaredFunction*, Index> functions;
    for (std::size_t position = 0; position < chains.size(); ++position) {
      const Ref<Function> function = profile_.locations[locations[position]].function;
      const std::string& name = profile_.functions[function].name;
      if (chains[position].empty() || base::WithoutCloneSuffix(name) != name) continue;
      functions.try_emplace(chains[position].front().function, function);
    }
    const auto function_index = [&](const DeclaredFunction* declared) {
      const auto [entry, is_new] = functions.try_emplace(declared);
      if (is_new) {
        entry->second = tables_.FunctionByName(
            {.name = declared->name, .symbol = declared->symbol, .module = module});
      }
      return entry->second;
    };

    for (std::size_t position = 0; position < chains.size(); ++position) {
      const Index outer = locations[position];
      for (const SourceFrame& frame : chains[position]) {
        Location location = profile_.locations[outer];
        location.file = tables_.FileIndex(frame.file);
        location.line = std::max(frame.line, 0);
        if (&frame == &chains[position].front()) {
          profile_.locations[outer] = location;
          continue;
        }
        location.function = function_index(frame.function);
        location.inlined = true;
        inlined_.emplace_back(outer, profile_.locations.size());
        profile_.locations.push_back(location);
      }
    }
    profile_.modules[module].symbolized = true;
  }

  void Finish() {
    if (inlined_.empty()) {
      if (has_renamed_) DropUnusedCode(profile_);
      return;
    }
    std::vector<std::vector<Index>> replacements(profile_.locations.size());
    for (Index index = 0; index < std::ssize(replacements); ++index) replacements[index] = {index};
    for (const auto& [outer, inner] : inlined_) replacements[outer].push_back(inner);
    ReplaceFrames(profile_, replacements);
  }

 private:
  Profile& profile_;
  CodeTables tables_;
  std::vector<std::pair<Index, Index>> inlined_;  // A location, and one to be put below it.
  bool has_renamed_ = false;
};

}  // namespace

Symbolizer::Symbolizer(SymbolSearch search) : search_(std::move(search)) {}

Symbolizer::~Symbolizer() = default;

ModuleFiles& Symbolizer::FilesOf(const Profile& profile, const Module& module) {
  if (modules_.size() >= kMostOpenModules) modules_.clear();
  const std::int64_t ran_unix_us = LastStartUnixUs(profile);
  // Without a build id, only its age tells whether a binary is the one that ran.
  const bool is_too_new = module.build_id.empty() && !IsUnchangedSince(module.path, ran_unix_us);
  std::unique_ptr<ModuleFiles>& files =
      modules_[absl::StrCat(is_too_new ? "-" : module.build_id, " ", module.path)];
  if (!files) files = std::make_unique<ModuleFiles>(module, ran_unix_us, search_.debug_dirs);
  return *files;
}

std::vector<std::string> Symbolizer::Symbolize(Profile& profile, CodeDetail detail) {
  DemangleTheRest(profile);
  if (NameGeneratedCode(profile, search_.debug_dirs)) DropUnusedCode(profile);

  std::vector<std::string> notes;
  CodeEditor editor(profile);
  const std::vector<std::vector<Index>> pending = PendingLocations(profile);
  for (Ref<Module> module = 0; module < std::ssize(pending); ++module) {
    const std::vector<Index>& locations = pending[module];
    if (locations.empty()) continue;
    ModuleFiles& files = FilesOf(profile, profile.modules[module]);
    editor.NameFunctions([&] { return files.Symbols(); }, module, locations);
    // Only the binary has its stubs, and .gnu_debugdata leaves out what it exports.
    editor.NameFunctions([&] { return files.binary(); }, module, locations);
    if (detail >= CodeDetail::kLines) {
      const auto progress = [&](std::size_t done) {
        search_.progress(absl::StrCat("reading the lines of ", profile.modules[module].name, ": ",
                                      done, " of ", locations.size(), " addresses"));
      };
      progress(0);
      if (DebugInfo* debug = files.Debug()) {
        editor.AddLines(module, locations, debug->Resolve(OffsetsOf(profile, locations), progress));
      }
    }
    for (const std::string& note : files.Notes()) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  editor.Finish();
  NameOpenMpRegions(profile, [&](Ref<Module> module) -> ModuleFiles& {
    return FilesOf(profile, profile.modules[module]);
  });
  GraftOpenMpWorkers(profile);

  if (detail == CodeDetail::kSource) {
    std::ranges::move(AddSourceText(profile, search_.source_dirs), std::back_inserter(notes));
  }
  return notes;
}

}  // namespace sampler
