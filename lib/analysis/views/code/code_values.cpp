#include "analysis/views/code/code_values.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_join.h>

#include <numeric>
#include <set>
#include <tuple>

#include "analysis/filter/matching.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "format/setting_values.h"

namespace sampler {

Value ModuleValue(const Profile& profile, Ref<Function> function) {
  const Ref<Module> module = profile.functions[function].module;
  return module == kNone ? Value() : profile.modules[module].name;
}

Value FileValue(const Profile& profile, const Location& location) {
  return location.file == kNone ? Value() : profile.files[location.file].path;
}

Value LineValue(const Location& location) {
  return HasLine(location) ? Value(std::int64_t{location.line}) : Value();
}

Value SourceValue(const Profile& profile, const Location& location) {
  const std::string* text = SourceTextAt(profile, location.file, location.line);
  return text == nullptr ? Value() : *text;
}

std::string PrintableSource(std::string_view line) {
  constexpr std::size_t kTabCells = 8;
  std::string spaced;
  for (const char letter : line) {
    if (letter == '\t') {
      spaced.append(kTabCells - spaced.size() % kTabCells, ' ');
    } else {
      spaced += letter;
    }
  }
  return Printable(spaced);
}

std::string UnindentedSource(std::string_view line) { return PrintableSource(format::Trim(line)); }

std::string BaseName(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string HexOffset(std::uint64_t offset) { return absl::StrCat("0x", absl::Hex(offset)); }

std::string PlaceText(const Profile& profile, const Location& location) {
  if (HasLine(location)) {
    return absl::StrCat(BaseName(profile.files[location.file].path), ":", location.line);
  }
  const Ref<Module> module = profile.functions[location.function].module;
  if (module == kNone) return {};
  return profile.modules[module].name + "+" + HexOffset(location.offset);
}

Sites::Sites(const Profile& profile) {
  absl::flat_hash_map<std::tuple<Index, Index, std::uint64_t>, Index> known;
  for (Ref<Location> index = 0; index < std::ssize(profile.locations); ++index) {
    const Location& location = profile.locations[index];
    const bool has_line = HasLine(location);
    const auto [entry, is_new] =
        known.try_emplace({location.function, has_line ? location.file : kNone,
                           has_line ? location.line : location.offset},
                          first_location.size());
    if (is_new) first_location.push_back(index);
    of_location.push_back(entry->second);
  }
}

ClockTime::ClockTime(const Profile& profile, Clock clock)
    : clock(clock),
      self_by_stack(SelfTimeByStack(profile, clock)),
      total_ns(std::reduce(self_by_stack.begin(), self_by_stack.end())) {}

std::vector<Field> ClockTime::Summary() const {
  return {{"clock", Kind::kText, std::string(ClockName(clock))},
          {"total_s", Kind::kSeconds, Seconds(total_ns)}};
}

std::vector<Field> ClockTime::SummaryOf(const std::string& name, const SelfAndTotal& time) const {
  return {{"name", Kind::kText, name},
          {"clock", Kind::kText, std::string(ClockName(clock))},
          {"total_s", Kind::kSeconds, Seconds(time.total_ns)},
          {"total_pct", Kind::kPercent, Percent(time.total_ns, total_ns)},
          {"self_s", Kind::kSeconds, Seconds(time.self_ns)},
          {"self_pct", Kind::kPercent, Percent(time.self_ns, total_ns)}};
}

std::string ClockTime::Headline() const {
  return FormatDuration(total_ns) + (clock == Clock::kCpu ? " of CPU time" : " of wall time");
}

std::string ClockTime::HeadlineOf(const std::string& name, const SelfAndTotal& time) const {
  const auto amount = [&](Nanoseconds time_ns) {
    return absl::StrCat(FormatDuration(time_ns), " (", FormatPercent(Percent(time_ns, total_ns)),
                        ")");
  };
  return absl::StrCat(Printable(name), ": total ", amount(time.total_ns), ", self ",
                      amount(time.self_ns), ", out of ", Headline());
}

void ClockTime::AppendCells(const SelfAndTotal& time, Row& row) const {
  for (const double cell : {Seconds(time.self_ns), Seconds(time.total_ns),
                            Percent(time.self_ns, total_ns), Percent(time.total_ns, total_ns)}) {
    row.emplace_back(cell);
  }
}

std::string NoTimeText(Clock clock) {
  if (clock == Clock::kWall) return "It has no time here.\n";
  return "It has no CPU time here; --clock wall counts waiting too.\n";
}

void SetText(Sheet& sheet, std::string headline, BodyText body) {
  sheet.text = [headline = std::move(headline), body = std::move(body)](const Sheet& /*sheet*/,
                                                                        const TextStyle& style) {
    return headline + "\n\n" + body(style);
  };
}

std::vector<Column> WithTimeColumns(std::vector<Column> columns) {
  columns.insert(columns.end(), {{"self_s", Kind::kSeconds},
                                 {"total_s", Kind::kSeconds},
                                 {"self_pct", Kind::kPercent},
                                 {"total_pct", Kind::kPercent}});
  return columns;
}

absl::StatusOr<std::vector<bool>> FindFunctions(const Profile& profile, const std::string& pattern,
                                                std::vector<std::string>& notes) {
  constexpr std::size_t kMostListed = 4;
  Match match = MatchFunctions(profile, {pattern});
  if (!match.any) return Error(match.misses.front());
  std::set<std::string> names;
  for (std::size_t index = 0; index < match.rows.size(); ++index) {
    if (match.rows[index]) names.insert(profile.functions[index].name);
  }
  if (names.size() > 1) {
    std::set<std::string> listed;
    for (const std::string& name : names) {
      if (listed.size() < kMostListed) listed.insert(ShortName(name));
    }
    notes.push_back(absl::StrCat("\"", pattern, "\" matches ", names.size(),
                                 " functions, which count as one: ", absl::StrJoin(listed, ", "),
                                 listed.size() < names.size() ? ", ..." : "."));
  }
  return std::move(match.rows);
}

}  // namespace sampler
