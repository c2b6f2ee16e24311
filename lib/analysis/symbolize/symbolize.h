// Adds to a profile what the running process could not know: names from debug files and JIT maps,
// lines, inlined frames and source text. It never reads a file of another build.
//
//   Symbolizer symbolizer({.source_dirs = {"src"}});
//   const std::vector<std::string> notes = symbolizer.Symbolize(profile, CodeDetail::kSource);
//   // Now Location::file and line are set, and SourceFile::lines holds the text around each.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

class ModuleFiles;

// Each level includes those before it.
enum class CodeDetail : std::uint8_t {
  kNames,   // Takes a millisecond or so for each module.
  kLines,   // With inlined frames. Reads DWARF, which takes from 0.1 s to many seconds.
  kSource,  // With the text around each line.
};

struct SymbolSearch {
  std::vector<std::string> debug_dirs;  // Searched before /usr/lib/debug.
  std::vector<std::string> source_dirs;

  // Called often during long work, with a few words on what is being done.
  std::function<void(std::string_view)> progress = [](std::string_view /*status*/) {};
};

// Keeps the files that it opens, so that many profiles of one program read them once.
class Symbolizer {
 public:
  explicit Symbolizer(SymbolSearch search = {});
  Symbolizer(const Symbolizer&) = delete;
  Symbolizer& operator=(const Symbolizer&) = delete;
  ~Symbolizer();

  // Leaves alone what the profile already holds. Returns what the user should be told, such as
  // that a binary has been rebuilt.
  std::vector<std::string> Symbolize(Profile& profile, CodeDetail detail);

  // Valid until the next call of either method.
  ModuleFiles& FilesOf(const Profile& profile, const Module& module);

 private:
  SymbolSearch search_;
  std::map<std::string, std::unique_ptr<ModuleFiles>> modules_;
};

}  // namespace sampler
