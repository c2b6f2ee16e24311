#include "analysis/views/code/code_values.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_join.h>

#include <numeric>
#include <set>

#include "analysis/filter/matching.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "base/values.h"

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

std::string UnindentedSource(std::string_view line) { return PrintableSource(base::Trim(line)); }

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

Sites::Sites(const Profile& profile, const std::function<Key(const Location&)>& key_of) {
  absl::flat_hash_map<Key, Index> known;
  for (Ref<Location> index = 0; index < std::ssize(profile.locations); ++index) {
    const auto [entry, is_new] =
        known.try_emplace(key_of(profile.locations[index]), first_location.size());
    if (is_new) first_location.push_back(index);
    of_location.push_back(entry->second);
  }
}

Sites::Sites(const Profile& profile)
    : Sites(profile, [](const Location& place) {
        return HasLine(place) ? Key(place.function, place.file, place.line, 0)
                              : Key(place.function, kNone, 0, place.offset);
      }) {}

Weighing::Weighing(const Profile& profile, const Measure& measure)
    : measure(measure),
      self_by_stack(SelfByStack(profile, measure)),
      total(std::reduce(self_by_stack.begin(), self_by_stack.end())) {}

std::vector<Field> Weighing::Summary() const {
  return {measure.NameField(), measure.FieldOf("total", measure.Cell(total))};
}

std::vector<Field> Weighing::SummaryOf(const std::string& name, const SelfAndTotal& cost) const {
  return {{"name", Kind::kText, name},
          measure.NameField(),
          measure.FieldOf("total", measure.Cell(cost.total)),
          {"total_pct", Kind::kPercent, Percent(cost.total, total)},
          measure.FieldOf("self", measure.Cell(cost.self)),
          {"self_pct", Kind::kPercent, Percent(cost.self, total)}};
}

std::string Weighing::Headline() const { return measure.TitledText(total); }

std::string Weighing::HeadlineOf(const std::string& name, const SelfAndTotal& cost) const {
  const auto amount = [&](Weight weight) {
    return absl::StrCat(measure.Text(weight), " (", FormatPercent(Percent(weight, total)), ")");
  };
  return absl::StrCat(Printable(name), ": total ", amount(cost.total), ", self ", amount(cost.self),
                      ", out of ", Headline());
}

void Weighing::AppendCells(const SelfAndTotal& cost, Row& row) const {
  row.insert(row.end(), {measure.Cell(cost.self), measure.Cell(cost.total),
                         Percent(cost.self, total), Percent(cost.total, total)});
}

std::string NoWeightText(const Measure& measure) {
  if (!measure.with_waiting) return absl::StrCat("It has no ", measure.unit->noun, " here.\n");
  return absl::StrCat("It has no ", measure.title, " here; --clock ", measure.with_waiting->name,
                      " counts waiting too.\n");
}

void SetText(Sheet& sheet, std::string headline, BodyText body) {
  sheet.text = [headline = std::move(headline), body = std::move(body)](const Sheet& /*sheet*/,
                                                                        const TextStyle& style) {
    return headline + "\n\n" + body(style);
  };
}

std::vector<Column> Weighing::WithColumns(std::vector<Column> columns) const {
  columns.insert(columns.end(), {measure.ColumnOf("self"),
                                 measure.ColumnOf("total"),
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
