#include "symbol_flags.h"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <filesystem>

#include "analysis/view/names.h"
#include "analysis/view/style.h"

namespace sampler {
namespace {

// A line on stderr that is rewritten in place, on a terminal only.
class SymbolProgress {
 public:
  static SymbolProgress& Get() {
    static SymbolProgress progress;
    return progress;
  }

  void Show(std::string_view status) {
    const auto now = std::chrono::steady_clock::now();
    if (!style_.terminal || now < next_update_) return;
    next_update_ = now + kUpdateInterval;
    is_shown_ = true;
    const std::string line = Elide("sampler: " + Printable(status), style_.width - 1);
    std::fprintf(stderr, "%s%s", kEraseLine, line.c_str());
  }

  void Erase() {
    if (std::exchange(is_shown_, false)) std::fputs(kEraseLine, stderr);
  }

 private:
  static constexpr const char* kEraseLine = "\r\x1b[K";
  static constexpr std::chrono::milliseconds kUpdateInterval{100};

  TextStyle style_ = TextStyle::For(STDERR_FILENO);
  std::chrono::steady_clock::time_point next_update_;
  bool is_shown_ = false;
};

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
    symbolizer_ = std::make_unique<Symbolizer>(SymbolSearch{
        .debug_dirs = debug_dirs_,
        .source_dirs = source_dirs_,
        .progress = [](std::string_view status) { SymbolProgress::Get().Show(status); }});
  }
  return *symbolizer_;
}

absl::StatusOr<std::vector<std::string>> SymbolFlags::Symbolize(Profile& profile,
                                                                CodeDetail detail) const {
  SAMPLER_RETURN_IF_ERROR(CheckFolders("--debug-dir", debug_dirs_));
  SAMPLER_RETURN_IF_ERROR(CheckFolders("--source-dir", source_dirs_));
  std::vector<std::string> notes = symbolizer().Symbolize(profile, detail);
  SymbolProgress::Get().Erase();
  return notes;
}

}  // namespace sampler
