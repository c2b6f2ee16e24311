#include "output/output.h"

#include <unistd.h>

#include <climits>
#include <cstdio>
#include <filesystem>

#include "analysis/profile/files.h"
#include "analysis/profile/read.h"
#include "analysis/render/render.h"
#include "analysis/render/sort.h"
#include "cli/command.h"

namespace sampler {

absl::Status WriteSparingProfiles(const std::string& path, std::string_view bytes) {
  std::error_code absent;
  if (std::filesystem::is_regular_file(path, absent) && ReadProfile(path).ok()) {
    return Error("-o ", path, " would overwrite a profile; to read it, name it without -o");
  }
  return WriteFile(path, bytes);
}

void OutputFlags::Declare(Flags& flags, const std::vector<std::string>& more_formats) {
  flags.Heading("Output");
  DeclareLayout(flags, more_formats);
  flags.Value("-o,--output", "FILE", path_, "Write to this file");
}

void OutputFlags::DeclareForStderr(Flags& flags) {
  to_stderr_ = true;
  DeclareLayout(flags, {});
}

void OutputFlags::DeclareLayout(Flags& flags, const std::vector<std::string>& more_formats) {
  std::vector<std::string> formats = {"text", "json", "csv"};
  formats.insert(formats.end(), more_formats.begin(), more_formats.end());
  flags.Value("--top", "N", top_, "Show only the first N rows");
  flags.Switch("--all", all_, "Show all rows in text too");
  flags.Value("--sort", "COLUMN", sort_,
              "Order the rows by this column: numbers from the largest, text from A");
  flags.Switch("--reverse", reversed_, "Turn the order of --sort around");
  flags.Choice("--format", formats, format_, "Default text");
  flags.Switch("--full-names", full_names_, "Don't shorten names in text");
}

TextStyle OutputFlags::style() const {
  const int descriptor = to_stderr_ ? STDERR_FILENO : STDOUT_FILENO;
  TextStyle style = path_.empty() || path_ == "-" ? TextStyle::For(descriptor) : TextStyle();
  style.full_names = full_names_;
  if (all_) style.top = INT_MAX;
  if (top_) style.top = static_cast<std::size_t>(*top_);
  return style;
}

absl::Status OutputFlags::Check() const {
  if (top_ && *top_ < 0) return Error("--top takes a number from 0, not ", *top_);
  if (!sort_ && reversed_) return Error("--reverse needs --sort");
  return absl::OkStatus();
}

absl::Status OutputFlags::WriteCostly(const Sheet& sheet) const {
  if (!sort_) return WriteAsItIs(sheet);
  const absl::StatusOr<Sheet> sorted = SortedBy(sheet, *sort_, reversed_);
  if (!sorted.ok()) PrintMessage(std::string(sorted.status().message()));
  return WriteAsItIs(sorted.value_or(sheet));
}

absl::Status OutputFlags::Write(const Sheet& sheet) const {
  SAMPLER_RETURN_IF_ERROR(Check());
  if (!sort_) return WriteAsItIs(sheet);
  SAMPLER_ASSIGN_OR_RETURN(const Sheet sorted, SortedBy(sheet, *sort_, reversed_));
  return WriteAsItIs(sorted);
}

absl::Status OutputFlags::WriteAsItIs(const Sheet& sheet) const {
  const TextStyle text_style = style();
  if (format_ == "json") return WriteBytes(RenderJson(sheet, text_style.top));
  if (format_ != "csv") return WriteBytes(RenderText(sheet, text_style));
  for (const std::string& note : sheet.notes) PrintMessage(note);
  return WriteBytes(RenderCsv(sheet, text_style.top));
}

absl::Status OutputFlags::WriteBytes(std::string_view bytes) const {
  if (!to_stderr_) return WriteSparingProfiles(path_, bytes);
  std::fwrite(bytes.data(), 1, bytes.size(), stderr);
  return absl::OkStatus();
}

}  // namespace sampler
