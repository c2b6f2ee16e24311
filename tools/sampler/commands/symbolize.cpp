#include <algorithm>

#include "analysis/profile/read.h"
#include "analysis/profile/write.h"
#include "cli/command.h"
#include "input/files.h"
#include "input/symbol_flags.h"
#include "output/store_symbols.h"

namespace sampler {
namespace {

class SymbolizeCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.Value("FILE", "", paths_, "Profiles or folders (default: the newest profile here)");
    flags.Value("-o,--output", "FILE", output_, "Write here instead of changing the profile");
    flags.Switch("--no-source", no_source_, "Store no source text, and remove any that is there");
    symbols_.Declare(flags);
  }

  absl::Status Run() override {
    SAMPLER_ASSIGN_OR_RETURN(const std::vector<std::string> files, FindProfiles(paths_));
    if (output_ && files.size() > 1) return Error("-o takes one profile, not ", files.size());
    for (const std::string& file : files) {
      SAMPLER_RETURN_IF_ERROR(SymbolizeFile(file, output_.value_or(file)));
    }
    return absl::OkStatus();
  }

  absl::Status SymbolizeFile(const std::string& file, const std::string& output) const {
    SAMPLER_ASSIGN_OR_RETURN(Profile profile, ReadProfile(file));
    SAMPLER_ASSIGN_OR_RETURN(
        const std::vector<std::string> notes,
        symbols_.Symbolize(profile, no_source_ ? CodeDetail::kLines : CodeDetail::kSource));
    for (SourceFile& source : profile.files) {
      if (no_source_) source.lines.clear();
    }
    SAMPLER_RETURN_IF_ERROR(output == file ? RewriteProfile(profile, file)
                                           : WriteProfile(profile, output));
    for (const std::string& note : notes) PrintMessage(note);
    PrintMessage(absl::StrCat(output, " has ", Coverage(profile)));
    return absl::OkStatus();
  }

  static std::string Coverage(const Profile& profile) {
    std::string without_lines;
    for (const Module& module : profile.modules) {
      if (module.symbolized || module.name.starts_with('[')) continue;
      absl::StrAppend(&without_lines, without_lines.empty() ? "; no lines for " : ", ",
                      module.name);
    }
    const auto has_text = [](const SourceFile& source) { return !source.lines.empty(); };
    return absl::StrCat("lines of ", profile.files.size(), " source files and text of ",
                        std::ranges::count_if(profile.files, has_text), without_lines);
  }

  std::vector<std::string> paths_;
  std::optional<std::string> output_;
  bool no_source_ = false;
  SymbolFlags symbols_;
};

const Registration<SymbolizeCommand> kSymbolize(
    "symbolize", "Store lines, inlined frames and source text in a profile");

}  // namespace
}  // namespace sampler
