#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include "analysis/diff/diff_table.h"
#include "analysis/diff/wording.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

// In a code span a name can't become markup, a link or a mention.
std::string MarkdownCode(const std::string& printable) {
  const std::string text =
      absl::StrReplaceAll(printable, {{"`", "'"}, {"\\|", "\\ \\|"}, {"|", "\\|"}});
  return absl::StrCat("`", text, "`");
}

std::string MarkdownProse(std::string_view sentence) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|&~@#$!";
  std::string text;
  for (const char letter : Printable(sentence)) {
    if (kMarkup.find(letter) != std::string_view::npos) text += '\\';
    text += letter;
  }
  return text;
}

}  // namespace

std::string DiffMarkdown(const Diff& diff, std::optional<double> fail_above_percent,
                         const std::vector<std::string>& notes, const TextStyle& style) {
  std::string text;
  if (fail_above_percent) {
    absl::StrAppend(&text, "**", MarkdownProse(GateText(diff, *fail_above_percent)), "**\n\n");
  }
  for (const std::string& line : DiffHeadlines(diff)) {
    absl::StrAppend(&text, "- ", MarkdownProse(line), "\n");
  }

  const ShownRows shown = ChooseShownRows(diff, style);
  if (!shown.rows.empty()) {
    text += "\n| Name | Kind | Old | New | Change | Interval | Verdict |\n";
    text += "|---|---|--:|--:|--:|--:|---|\n";
  }
  for (const DiffRow* each : shown.rows) {
    const DiffRow& row = *each;
    const char* emphasis = row.change.verdict == Verdict::kSlower ? "**" : "";
    absl::StrAppendFormat(
        &text, "| %s | %s | %s | %s | %s | %s | %s%s%s |\n", MarkdownCode(RowName(row, style)),
        RowKindName(row.kind), diff.options.measure->NumberText(row.old_cost),
        diff.options.measure->NumberText(row.new_cost), ChangeText(row.change.ratio),
        IntervalText(row.change), emphasis, MarkdownProse(VerdictText(row.change)), emphasis);
  }
  if (!shown.rest.empty()) absl::StrAppend(&text, "\n", MarkdownProse(shown.rest), "\n");
  for (const std::string& note : notes) absl::StrAppend(&text, "\n> ", MarkdownProse(note), "\n");
  return text;
}

}  // namespace sampler
