#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/render/names.h"
#include "analysis/render/style.h"
#include "analysis/render/text.h"
#include "analysis/views/code/code_values.h"
#include "analysis/views/code/views.h"

namespace sampler {
namespace {

constexpr std::size_t kEdgesInText = 15;

// Calls from one site to or from the function in question.
struct Edge {
  Index other = kNone;       // The caller or callee; kNone above the root of a stack.
  Index site = kNone;        // The location of the call.
  Index outer_site = kNone;  // If that is in inlined code: the location that it was inlined at.
  bool is_inlined = false;   // The callee was inlined, and not really called.

  auto Key() const { return std::tuple(other, site, outer_site, is_inlined); }
  bool operator<(const Edge& edge) const { return Key() < edge.Key(); }
};

using EdgeWeights = std::vector<std::pair<Edge, Weight>>;

struct Neighbours {
  EdgeWeights callers;
  EdgeWeights callees;
  SelfAndTotal cost;  // As in the report, its self time includes the code inlined into it.
  Weight own_lines = 0;
  bool is_recursive = false;
};

EdgeWeights LargestFirst(const std::map<Edge, Weight>& costs) {
  EdgeWeights edges(costs.begin(), costs.end());
  std::ranges::stable_sort(edges, std::greater(), &EdgeWeights::value_type::second);
  return edges;
}

// The call that made the innermost frame of `stack`.
Edge CallInto(const Profile& profile, const Sites& sites, Ref<Stack> stack) {
  const auto location_of = [&](Index frame) { return profile.stacks[frame].location; };
  const auto site_of = [&](Index frame) {
    return sites.first_location[sites.of_location[location_of(frame)]];
  };
  const Index caller = profile.stacks[stack].parent;
  if (caller == kNone) return {};
  Index outer = caller;
  while (profile.locations[location_of(outer)].inlined && profile.stacks[outer].parent != kNone) {
    outer = profile.stacks[outer].parent;
  }
  return {.other = LeafFunction(profile, caller),
          .site = site_of(caller),
          .outer_site = outer == caller ? kNone : site_of(outer),
          .is_inlined = profile.locations[location_of(stack)].inlined};
}

Neighbours FindNeighbours(const Profile& profile, const std::vector<Weight>& self_by_stack,
                          const std::vector<bool>& functions) {
  const Sites sites(profile);
  Neighbours found;
  std::map<Edge, Weight> callers;
  std::map<Edge, Weight> callees;
  // For each stack: the frame of the outermost call, and the frame below the innermost one.
  std::vector<Ref<Stack>> entry(profile.stacks.size(), kNone);
  std::vector<Ref<Stack>> exit(profile.stacks.size(), kNone);
  std::vector<bool> is_self(profile.stacks.size());
  for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    const Index parent = profile.stacks[stack].parent;
    const bool is_inside = parent != kNone && entry[parent] != kNone;
    const bool is_own = functions[LeafFunction(profile, stack)];
    if (!is_inside && !is_own) continue;
    entry[stack] = is_inside ? entry[parent] : stack;
    if (!is_own) exit[stack] = exit[parent] == kNone ? stack : exit[parent];
    const bool is_inlined = profile.locations[profile.stacks[stack].location].inlined;
    is_self[stack] = is_own || (is_inlined && is_self[parent]);
    found.is_recursive |= is_inside && is_own;

    const Weight weight = self_by_stack[stack];
    if (weight == 0) continue;
    found.cost.total += weight;
    callers[CallInto(profile, sites, entry[stack])] += weight;
    if (is_self[stack]) found.cost.self += weight;
    if (is_own) {
      found.own_lines += weight;
    } else {
      Edge call = CallInto(profile, sites, exit[stack]);
      call.other = LeafFunction(profile, exit[stack]);
      call.outer_site = kNone;
      callees[call] += weight;
    }
  }
  found.callers = LargestFirst(callers);
  found.callees = LargestFirst(callees);
  return found;
}

std::string OtherName(const Profile& profile, const Edge& edge) {
  return edge.other == kNone ? "[root]" : profile.functions[edge.other].name;
}

Row EdgeRow(const Profile& profile, const char* relation, const Edge& edge) {
  const Location site = edge.site == kNone ? Location() : profile.locations[edge.site];
  const bool has_outer = edge.outer_site != kNone;
  const Location outer = has_outer ? profile.locations[edge.outer_site] : Location();
  return {relation,
          OtherName(profile, edge),
          edge.site == kNone ? Value() : PlaceText(profile, site),
          FileValue(profile, site),
          LineValue(site),
          SourceValue(profile, site),
          edge.is_inlined,
          has_outer ? profile.functions[outer.function].name : Value(),
          FileValue(profile, outer),
          LineValue(outer)};
}

std::string SiteText(const Profile& profile, const Edge& edge, const TextStyle& style) {
  if (edge.site == kNone) return {};
  std::string text = PlaceText(profile, profile.locations[edge.site]);
  if (edge.outer_site != kNone) {
    const Location& outer = profile.locations[edge.outer_site];
    text += absl::StrCat(", in ", style.FunctionName(profile.functions[outer.function].name),
                         " at ", PlaceText(profile, outer));
  }
  return edge.is_inlined ? text + " (inlined)" : text;
}

std::string EdgesText(const Profile& profile, const Measure& measure, const char* heading,
                      const EdgeWeights& edges, Weight self, Weight total, const TextStyle& style) {
  Sheet shown;
  shown.columns = {{"share", Kind::kPercent, true, true},
                   {measure.unit->key, measure.unit->kind},
                   {heading, Kind::kFunction},
                   {"call site"}};
  shown.text_rows = kEdgesInText;
  if (self > 0) shown.rows.push_back({Percent(self, total), measure.Cell(self), "[own lines]", {}});
  for (const auto& [edge, weight] : edges) {
    shown.rows.push_back({Percent(weight, total), measure.Cell(weight), OtherName(profile, edge),
                          SiteText(profile, edge, style)});
  }
  return RowsText(shown, style);
}

}  // namespace

absl::StatusOr<Sheet> CallersSheet(const Profile& profile, const Measure& measure,
                                   const std::string& pattern) {
  Sheet sheet;
  SAMPLER_ASSIGN_OR_RETURN(const std::vector<bool> functions,
                           FindFunctions(profile, pattern, sheet.notes));
  const Weighing weighing(profile, measure);
  const Neighbours found = FindNeighbours(profile, weighing.self_by_stack, functions);
  if (found.is_recursive) {
    sheet.notes.emplace_back(
        "It recurses: the callers are those of its outermost call, the callees those of its "
        "innermost.");
  }
  sheet.summary = weighing.SummaryOf(pattern, found.cost);
  sheet.columns = {{"relation"},
                   {"name", Kind::kFunction},
                   {"site"},
                   {"file"},
                   {"line", Kind::kId},
                   {"source"},
                   {"inlined"},
                   {"outer_name", Kind::kFunction},
                   {"outer_file"},
                   {"outer_line", Kind::kId},
                   {measure.unit->key, measure.unit->kind},
                   {"share_pct", Kind::kPercent},
                   {"total_pct", Kind::kPercent}};
  for (const auto& [relation, edges] :
       {std::pair("caller", &found.callers), std::pair("callee", &found.callees)}) {
    for (const auto& [edge, weight] : *edges) {
      Row& row = sheet.rows.emplace_back(EdgeRow(profile, relation, edge));
      row.insert(row.end(), {measure.Cell(weight), Percent(weight, found.cost.total),
                             Percent(weight, weighing.total)});
    }
  }
  SetText(sheet, weighing.HeadlineOf(pattern, found.cost),
          [&profile, found, &measure](const TextStyle& style) {
            const Weight total = found.cost.total;
            if (total == 0) return NoWeightText(measure);
            return EdgesText(profile, measure, "called by", found.callers, 0, total, style) + "\n" +
                   EdgesText(profile, measure, "calls", found.callees, found.own_lines, total,
                             style);
          });
  return sheet;
}

}  // namespace sampler
