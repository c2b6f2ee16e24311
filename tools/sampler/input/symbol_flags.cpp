#include "input/symbol_flags.h"

#include <filesystem>

namespace sampler {
namespace {

absl::Status CheckFolders(const char* flag, const std::vector<std::string>& dirs) {
  for (const std::string& dir : dirs) {
    std::error_code missing;
    if (!std::filesystem::is_directory(dir, missing)) return Error(flag, ": no folder ", dir);
  }
  return absl::OkStatus();
}

}  // namespace

void SymbolFlags::Declare(Flags& flags) {
  flags.Value("--debug-dir", "DIR", debug_dirs_,
              "Also look here for binaries, debug files and perf-PID.map");
  flags.Value("--source-dir", "DIR", source_dirs_, "Also look here for source files");
}

Symbolizer& SymbolFlags::symbolizer() const {
  if (!symbolizer_) {
    symbolizer_ = std::make_unique<Symbolizer>(
        SymbolSearch{.debug_dirs = debug_dirs_,
                     .source_dirs = source_dirs_,
                     .progress = [this](std::string_view status) { progress_.Show(status); }});
  }
  return *symbolizer_;
}

absl::StatusOr<std::vector<std::string>> SymbolFlags::Symbolize(Profile& profile,
                                                                CodeDetail detail) const {
  SAMPLER_RETURN_IF_ERROR(CheckFolders("--debug-dir", debug_dirs_));
  SAMPLER_RETURN_IF_ERROR(CheckFolders("--source-dir", source_dirs_));
  std::vector<std::string> notes = symbolizer().Symbolize(profile, detail);
  progress_.Erase();
  return notes;
}

}  // namespace sampler
