#include <algorithm>
#include <numeric>

#include "analysis/views/code/code_values.h"
#include "analysis/views/code/views.h"

namespace sampler {
namespace {

constexpr std::size_t kGroupsInText = 20;

// What locations share in a group; the rest is kNone or 0.
struct Group {
  Ref<Module> module = kNone;
  Ref<SourceFile> file = kNone;
  std::int32_t line = 0;
  Ref<Function> function = kNone;

  Sites::Key Key() const { return Sites::Key(module, file, function, line); }
};

Group GroupOf(const Profile& profile, const Location& location, Grouping grouping) {
  const Ref<Module> module = profile.functions[location.function].module;
  if (grouping == Grouping::kLine && HasLine(location)) {
    return {.file = location.file, .line = location.line};
  }
  if (grouping == Grouping::kFile && location.file != kNone) return {.file = location.file};
  if (grouping == Grouping::kLine || module == kNone) return {.function = location.function};
  return {.module = module};
}

std::string GroupName(const Profile& profile, const Group& group, Grouping grouping) {
  if (group.function != kNone) return profile.functions[group.function].name;
  if (group.module != kNone) {
    const std::string& name = profile.modules[group.module].name;
    return grouping == Grouping::kModule ? name : name + " (file unknown)";
  }
  const std::string& path = profile.files[group.file].path;
  return grouping == Grouping::kFile ? path : absl::StrCat(BaseName(path), ":", group.line);
}

Column NameColumn(Grouping grouping) {
  if (grouping == Grouping::kLine)
    return {.key = "name", .kind = Kind::kFunction, .heading = "line"};
  return {.key = "name", .heading = grouping == Grouping::kFile ? "file" : "module"};
}

Sites NumberGroups(const Profile& profile, Grouping grouping) {
  return {profile, [&](const Location& place) { return GroupOf(profile, place, grouping).Key(); }};
}

}  // namespace

Profile GroupsAsFunctions(Profile profile, Grouping grouping) {
  const Sites groups = NumberGroups(profile, grouping);
  std::vector<Function> functions;
  for (const Index first : groups.first_location) {
    const Location& example = profile.locations[first];
    functions.push_back({.name = GroupName(profile, GroupOf(profile, example, grouping), grouping),
                         .module = profile.functions[example.function].module});
  }
  profile.functions = std::move(functions);
  for (std::size_t index = 0; index < profile.locations.size(); ++index) {
    profile.locations[index].function = groups.of_location[index];
  }
  return profile;
}

Sheet GroupsSheet(const Profile& profile, const Measure& measure, Grouping grouping) {
  const Sites groups = NumberGroups(profile, grouping);
  const std::vector<Index>& examples = groups.first_location;
  const Weighing weighing(profile, measure);
  const std::vector<SelfAndTotal> costs =
      SumByGroup(profile, weighing.self_by_stack, groups.of_location, examples.size());
  std::vector<std::size_t> order(examples.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t group) { return costs[group].total == 0; });
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t group) {
    return std::pair(costs[group].self, costs[group].total);
  });

  Sheet sheet{.text_rows = kGroupsInText};
  sheet.columns = {measure.ColumnOf("self"),
                   {.key = "self_pct", .kind = Kind::kPercent, .bar = true, .heading = "%"},
                   measure.ColumnOf("total"),
                   {.key = "total_pct", .kind = Kind::kPercent, .heading = "%"},
                   NameColumn(grouping)};
  if (grouping == Grouping::kLine) {
    sheet.columns.insert(sheet.columns.end(), {{"function", Kind::kFunction},
                                               {"file", Kind::kText, false},
                                               {"line", Kind::kId, false},
                                               {"source", Kind::kText}});
  }
  for (const std::size_t group : order) {
    const Location& location = profile.locations[examples[group]];
    const auto [self, total] = costs[group];
    Row row = {measure.Cell(self), Percent(self, weighing.total), measure.Cell(total),
               Percent(total, weighing.total),
               GroupName(profile, GroupOf(profile, location, grouping), grouping)};
    if (grouping == Grouping::kLine) {
      const std::string* source = SourceTextAt(profile, location.file, location.line);
      row.insert(row.end(),
                 {profile.functions[location.function].name, FileValue(profile, location),
                  LineValue(location), source == nullptr ? Value() : UnindentedSource(*source)});
    }
    sheet.rows.push_back(std::move(row));
  }
  return sheet;
}

}  // namespace sampler
