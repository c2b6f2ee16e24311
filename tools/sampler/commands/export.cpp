#include "analysis/export/export.h"

#include <absl/strings/str_format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/command.h"
#include "input/input.h"
#include "output/output.h"

namespace sampler {
namespace {

struct ExportFormat {
  const char* name;
  const char* reader;
  absl::StatusOr<Export> (*write)(const Profile&, const Measure&);
  CodeDetail detail = CodeDetail::kNames;
  bool is_binary = false;
};

constexpr auto kExportFormats = std::to_array<ExportFormat>({
    {.name = "pprof",
     .reader = "go tool pprof",
     .write = ExportPprof,
     .detail = CodeDetail::kLines,
     .is_binary = true},
    {.name = "callgrind",
     .reader = "KCachegrind, callgrind_annotate",
     .write = ExportCallgrind,
     .detail = CodeDetail::kLines},
    {.name = "gmon", .reader = "gprof", .write = ExportGmon, .is_binary = true},
    {.name = "speedscope", .reader = "speedscope", .write = ExportSpeedscope},
    {.name = "trace", .reader = "Perfetto", .write = ExportTrace},
    {.name = "folded", .reader = "flamegraph.pl", .write = ExportFolded},
    {.name = "svg", .reader = "a README: a flame graph", .write = ExportSvg},
    {.name = "csv",
     .reader = "spreadsheets: a row for each sample",
     .write = ExportCsv,
     .detail = CodeDetail::kLines},
});

class ExportCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    std::vector<std::string> names;
    std::string readers = "Formats:";
    for (const ExportFormat& format : kExportFormats) {
      names.emplace_back(format.name);
      absl::StrAppendFormat(&readers, "\n  %-12s for %s", format.name, format.reader);
    }
    flags.Choice("--format", names, format_, "What to write");
    flags.Require();
    flags.Value("-o,--output", "FILE", path_, "Write to this file (default: standard output)");
    input_.Declare(flags);
    flags.Footer(readers);
  }

  absl::Status Run() override {
    const ExportFormat& format = *std::ranges::find(kExportFormats, format_, &ExportFormat::name);
    if (format.is_binary && path_.empty() && isatty(STDOUT_FILENO) != 0) {
      return Error(format_, " is a binary format: name a file with -o");
    }
    SAMPLER_ASSIGN_OR_RETURN(const Input input,
                             input_.Load({.detail = format.detail}, Reach::kTree));
    for (const std::string& note : input.notes) PrintMessage(note);
    SAMPLER_ASSIGN_OR_RETURN(const Export result, format.write(input.profile, *input.measure));
    SAMPLER_RETURN_IF_ERROR(WriteSparingProfiles(path_, result.bytes));
    for (const std::string& note : result.notes) PrintMessage(absl::StrCat(format_, ": ", note));
    return absl::OkStatus();
  }

  InputFlags input_;
  std::string format_;
  std::string path_;
};

const Registration<ExportCommand> kExport("export", "Write a profile for another tool to read");

}  // namespace
}  // namespace sampler
