#include "commands/view_command.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "analysis/render/names.h"
#include "analysis/views/run/next_steps.h"
#include "analysis/views/run/profile_notes.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

std::string ShellWord(const std::string& word) {
  const auto is_plain = [](char byte) {
    return absl::ascii_isalnum(byte) ||
           std::string_view("_-+.,/:=@%").find(byte) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return "'" + absl::StrReplaceAll(Printable(word), {{"'", "'\\''"}}) + "'";
}

// Each repeats the filters, and `paths`.
std::string NextStepsText(const Input& input, const std::vector<std::string>& paths,
                          const TextStyle& style) {
  std::string text;
  for (NextStep& step : NextSteps(input.profile, *input.measure)) {
    for (const std::vector<std::string>& flag : input.typed_flags)
      step.words.insert(step.words.end(), flag.begin(), flag.end());
    step.words.insert(step.words.end(), paths.begin(), paths.end());
    std::string line = text.empty() ? "Next: sampler" : "      sampler";
    for (const std::string& word : step.words) line += " " + ShellWord(word);
    const std::string purpose = "  # " + step.purpose;
    const bool fits = DisplayWidth(line) + purpose.size() <= style.width;
    text += line + (fits ? style.Paint(Ink::kDim, purpose) : "") + "\n";
  }
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

void AddInputNotes(const Input& input, std::string_view view, Sheet& sheet) {
  std::vector<std::string> notes = ProfileNotes(input.profile, view, *input.measure);
  notes.insert(notes.end(), input.notes.begin(), input.notes.end());
  sheet.notes.insert(sheet.notes.begin(), notes.begin(), notes.end());
  sheet.summary.insert(sheet.summary.end(), input.summary.begin(), input.summary.end());
}

Sheet ReportOf(const Input& input, const std::optional<std::vector<std::string>>& paths) {
  Sheet sheet = ReportSheet(input.profile, *input.measure);
  sheet.notes.insert(sheet.notes.end(), input.findings.begin(), input.findings.end());
  if (!paths || std::ranges::count(*paths, "-") > 0)
    return sheet;  // No command could read it again.
  sheet.text = [&input, paths = *paths, report = sheet.text](const Sheet& own,
                                                             const TextStyle& style) {
    return report(own, style) + NextStepsText(input, paths, style);
  };
  return sheet;
}

void ViewCommand::DeclareFlags(Flags& flags) {
  DeclareViewFlags(flags);
  input_.Declare(flags);
  output_.Declare(flags);
}

absl::Status ViewCommand::Run() {
  // A script that reads the newest file goes on getting that.
  const bool reads_run = !input_.has_paths() && output_.format() == "text";
  SAMPLER_ASSIGN_OR_RETURN(const Input input,
                           input_.Load(Needs(), reads_run ? Reach::kRun : Reach::kTree));
  absl::StatusOr<Sheet> sheet = BuildSheet(input);
  if (!sheet.ok()) {
    if (input.filters.empty()) return sheet.status();
    return Error("after ", input.filters, ", ", sheet.status().message());
  }
  AddInputNotes(input, name(), *sheet);
  return output_.Write(*sheet);
}

}  // namespace sampler
