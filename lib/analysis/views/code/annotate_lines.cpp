#include <absl/strings/match.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/views/code/annotated_code.h"
#include "analysis/views/code/listing.h"
#include "analysis/views/code/views.h"

namespace sampler {
namespace {

// Without --top, a line with a smaller share of the listed time shows only beside a larger one.
constexpr double kSmallLinePercent = 1;

using FileAndLine = std::pair<Index, std::int32_t>;

struct WeighedLine {
  Location location;  // One of those on the line. Code without a line is line 0.
  SelfAndTotal cost;
  Ref<Function> callee = kNone;  // The costliest function that the line calls.
};

FileAndLine KeyOf(const Location& location) {
  return {location.file, HasLine(location) ? location.line : 0};
}

void AddCostliestCallees(const Profile& profile, const Weighing& weighing,
                         const std::vector<Index>& line_of_location,
                         std::vector<WeighedLine>& lines) {
  const std::vector<Weight> totals = TotalByStack(profile, weighing.self_by_stack);
  std::vector<std::map<Index, Weight>> callees(lines.size());
  for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    const Index parent = profile.stacks[stack].parent;
    const Index line = parent == kNone ? kNone : line_of_location[profile.stacks[parent].location];
    if (line != kNone && totals[stack] > 0)
      callees[line][LeafFunction(profile, stack)] += totals[stack];
  }
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (callees[line].empty()) continue;
    lines[line].callee =
        std::ranges::max_element(callees[line], {}, [](auto entry) { return entry.second; })->first;
  }
}

// The lines that have time, costliest first.
std::vector<WeighedLine> WeighLines(const Profile& profile, const Weighing& weighing,
                                    const std::vector<bool>& locations) {
  std::vector<WeighedLine> lines;
  std::map<FileAndLine, Index> known;
  std::vector<Index> line_of_location(locations.size(), kNone);
  for (std::size_t index = 0; index < locations.size(); ++index) {
    if (!locations[index]) continue;
    const auto [entry, is_new] = known.try_emplace(KeyOf(profile.locations[index]), lines.size());
    if (is_new) lines.push_back({.location = profile.locations[index]});
    line_of_location[index] = entry->second;
  }
  const std::vector<SelfAndTotal> costs =
      SumByGroup(profile, weighing.self_by_stack, line_of_location, lines.size());
  for (std::size_t line = 0; line < lines.size(); ++line) lines[line].cost = costs[line];
  AddCostliestCallees(profile, weighing, line_of_location, lines);

  std::erase_if(lines, [](const WeighedLine& line) { return line.cost.total == 0; });
  std::ranges::stable_sort(lines, std::greater(), [](const WeighedLine& line) {
    return std::pair(line.cost.total, line.cost.self);
  });
  return lines;
}

struct LinesText {
  const Profile& profile;
  std::vector<WeighedLine> lines;
  Weight whole;
  Weight listed;
  int context_lines;
  const Measure& measure;

  std::string operator()(const TextStyle& style) const {
    std::map<FileAndLine, WeighedLine> unshown;
    for (const WeighedLine& line : lines) unshown[KeyOf(line.location)] = line;
    Listing listing(style, measure, whole, listed);
    for (const auto& [file, numbers] : ChooseLines(style.top)) {
      listing.Heading(file == kNone ? "[no file]" : Printable(profile.files[file].path));
      std::int32_t previous = *numbers.begin();
      for (const std::int32_t number : numbers) {
        if (number - std::exchange(previous, number) > 1) listing.Gap();
        const auto weighed = unshown.extract({file, number});
        AddLine(file, number, weighed ? weighed.mapped() : WeighedLine(), style, listing);
      }
    }
    std::string text = listing.text();
    if (lines.empty()) text += NoWeightText(measure);
    if (!unshown.empty()) {
      text += absl::StrCat("\n", Plural(std::ssize(unshown), "cheaper line"), " not shown; --top ",
                           lines.size(), " shows all.\n");
    }
    return text;
  }

  bool IsInCxxLibrary(const WeighedLine& line) const {
    const Ref<SourceFile> file = line.location.file;
    return file != kNone && absl::StrContains(profile.files[file].path, "/include/c++/");
  }

  // The numbers to show of each file, starting with the file of the costliest line.
  std::vector<std::pair<Index, std::set<std::int32_t>>> ChooseLines(
      std::optional<std::size_t> top) const {
    std::vector<std::pair<Index, std::set<std::int32_t>>> files;
    for (std::size_t rank = 0; rank < lines.size(); ++rank) {
      const bool is_small = Percent(lines[rank].cost.total, listed) < kSmallLinePercent;
      if (top ? rank >= *top : is_small && rank > 0) break;
      // One use of a container would fill several screens. The line that uses it has its time.
      if (!top && IsInCxxLibrary(lines[rank]) && !IsInCxxLibrary(lines[0])) continue;
      const auto [file, number] = KeyOf(lines[rank].location);
      auto chosen = std::ranges::find(files, file, [](const auto& entry) { return entry.first; });
      if (chosen == files.end()) chosen = files.insert(chosen, {file, {}});
      chosen->second.insert(number);
      if (number == 0) continue;
      const std::vector<SourceLine>& source = profile.files[file].lines;
      auto near = std::ranges::lower_bound(source, number - context_lines, {}, &SourceLine::number);
      for (; near != source.end() && near->number - context_lines <= number; ++near) {
        chosen->second.insert(near->number);
      }
    }
    return files;
  }

  void AddLine(Ref<SourceFile> file, std::int32_t number, const WeighedLine& line,
               const TextStyle& style, Listing& listing) const {
    if (number == 0) return listing.Entry(line.cost, "?", "[code without a line]");
    const std::string* source = SourceTextAt(profile, file, number);
    const auto name_of = [&](Ref<Function> function) {
      return style.FunctionName(profile.functions[function].name);
    };
    listing.Entry(
        line.cost, std::to_string(number),
        source != nullptr ? PrintableSource(*source) : "in " + name_of(line.location.function),
        line.callee == kNone ? "" : "→ " + name_of(line.callee));
  }
};

}  // namespace

absl::StatusOr<Sheet> SourceLinesSheet(const Profile& profile, const Measure& measure,
                                       const std::string& name, int context_lines) {
  const Weighing weighing(profile, measure);
  SAMPLER_ASSIGN_OR_RETURN(const AnnotatedCode code, AnnotatedCode::Find(profile, weighing, name));
  std::vector<WeighedLine> lines =
      WeighLines(profile, weighing, code.is_file ? code.named : code.with_inlined);
  const auto has_file = [](const WeighedLine& line) { return line.location.file != kNone; };
  if (!lines.empty() && std::ranges::none_of(lines, has_file)) {
    return Error("no lines are known for \"", name, "\": build it with -g, name the folder of its ",
                 "debug file with --debug-dir, or see its instructions with --asm");
  }

  Sheet sheet{.summary = weighing.SummaryOf(name, code.cost), .notes = code.notes};
  sheet.columns = weighing.WithColumns({{"name", Kind::kFunction},
                                        {"file"},
                                        {"line", Kind::kId},
                                        {"source"},
                                        {"callee", Kind::kFunction}});
  for (const auto& [location, cost, callee] : lines) {
    Row row = {profile.functions[location.function].name, FileValue(profile, location),
               LineValue(location), SourceValue(profile, location),
               callee == kNone ? Value() : profile.functions[callee].name};
    weighing.AppendCells(cost, row);
    sheet.rows.push_back(std::move(row));
  }
  if (!lines.empty() && HasLine(lines[0].location)) {
    const SourceFile& file = profile.files[lines[0].location.file];
    if (file.lines.empty()) {
      sheet.notes.push_back(file.path + " was not found; --source-dir can name its folder.");
    }
  }
  SetText(sheet, weighing.HeadlineOf(name, code.cost),
          LinesText{profile, std::move(lines), weighing.total, code.cost.total, context_lines,
                    measure});
  return sheet;
}

}  // namespace sampler
