#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "analysis/profile/origins.h"
#include "analysis/profile/thread_state.h"
#include "analysis/render/names.h"
#include "analysis/render/style.h"
#include "analysis/render/text.h"
#include "analysis/views/code/code_values.h"
#include "analysis/views/code/views.h"

namespace sampler {
namespace {

constexpr std::size_t kSharedLinesInText = 12;
constexpr std::size_t kWidestFrameName = 40;
constexpr double kNotableUnsampledPercent = 5;

struct Draw {
  Sample sample;              // Its time counts from the start of the run.
  std::vector<Index> frames;  // Locations, innermost first.
};

// [unsampled] has no stack to study, so it is never drawn; `drawable_weight` is the weight without
// it.
std::vector<Draw> DrawStacks(const Profile& profile, const Measure& measure, std::int64_t count,
                             std::int64_t seed, Weight& drawable_weight) {
  std::vector<Weight> ends;
  std::vector<Sample> drawable;
  measure.weigh(profile, [&](const Sample& where, Weight weight) {
    if (where.count == 0) return;
    ends.push_back(drawable_weight += weight);
    drawable.push_back(where);
  });
  // The engine is the same in every standard library; the distributions are not.
  std::mt19937_64 random(seed);
  const std::vector<Nanoseconds> offsets = OffsetsInRun(profile);
  std::vector<Draw> draws;
  while (drawable_weight > 0 && std::ssize(draws) < count) {
    const auto moment = static_cast<Weight>(random() % drawable_weight);
    const auto row = std::ranges::upper_bound(ends, moment) - ends.begin();
    Sample sample = drawable[row];
    sample.time_ns += offsets[profile.threads[sample.thread].process];
    draws.push_back({.sample = sample, .frames = FramesOf(profile, sample.stack)});
    std::ranges::reverse(draws.back().frames);
  }
  return draws;
}

// The drawn stacks, and what is known of each line in them.
struct Study {
  const Profile& profile;
  const Measure& measure;
  std::vector<Draw> draws;
  Sites sites;
  std::vector<std::int64_t> seen_in;  // By site: in how many of the draws.
  std::vector<double> total_percent;  // By site: its share of the whole profile.

  Study(const Profile& studied, const Weighing& weighing, std::vector<Draw> drawn)
      : profile(studied), measure(weighing.measure), draws(std::move(drawn)), sites(studied) {
    seen_in.resize(sites.first_location.size());
    for (const Draw& draw : draws) {
      std::set<Index> seen;
      for (const Index frame : draw.frames) seen.insert(sites.of_location[frame]);
      for (const Index site : seen) seen_in[site] += 1;
    }
    for (const SelfAndTotal& site_cost :
         SumByGroup(profile, weighing.self_by_stack, sites.of_location, seen_in.size())) {
      total_percent.push_back(Percent(site_cost.total, weighing.total));
    }
  }

  Value Reason(const Sample& sample) const {
    return sample.wait == kNone ? Value() : profile.waits[sample.wait].reason;
  }

  std::string SourceText(const Location& location) const {
    const std::string* source = SourceTextAt(profile, location.file, location.line);
    return source == nullptr ? "" : UnindentedSource(*source);
  }

  Row FrameRow(std::int64_t number, std::int64_t depth) const {
    const Draw& draw = draws[number - 1];
    const Thread& thread = profile.threads[draw.sample.thread];
    const Location& location = profile.locations[draw.frames[depth]];
    const Index site = sites.of_location[draw.frames[depth]];
    return {number,
            thread.tid,
            thread.name,
            std::string(ThreadStateName(draw.sample.state)),
            Reason(draw.sample),
            Seconds(draw.sample.time_ns),
            depth,
            profile.functions[location.function].name,
            ModuleValue(profile, location.function),
            location.inlined,
            FileValue(profile, location),
            LineValue(location),
            SourceValue(profile, location),
            seen_in[site],
            total_percent[site]};
  }

  std::string DrawHeading(std::size_t index) const {
    const Sample& sample = draws[index].sample;
    const Thread& thread = profile.threads[sample.thread];
    std::string state(ThreadStateName(sample.state));
    if (sample.wait != kNone) state += " (" + profile.waits[sample.wait].reason + ")";
    return Printable(absl::StrCat("Stack ", index + 1, " of ", draws.size(), ": ", thread.name,
                                  " (", thread.tid, "), ", state, " at ",
                                  FormatDuration(sample.time_ns)));
  }

  std::string DrawText(std::size_t index, const TextStyle& style) const {
    const std::vector<Index>& frames = draws[index].frames;
    std::vector<std::array<std::string, 3>> lines;
    std::size_t name_cells = 0;
    std::size_t place_cells = 0;
    for (auto frame = frames.begin(); frame != frames.end();) {
      const Location& location = profile.locations[*frame];
      const auto next = std::find_if(frame, frames.end(), [&](Index other) {
        return sites.of_location[other] != sites.of_location[*frame];
      });
      std::string name = style.FunctionName(profile.functions[location.function].name);
      if (!style.full_names) name = Elide(name, kWidestFrameName);
      if (location.inlined) name += " (inlined)";
      if (next - frame > 1) absl::StrAppend(&name, " ×", next - frame);
      lines.push_back({name, Printable(PlaceText(profile, location)), SourceText(location)});
      name_cells = std::max(name_cells, DisplayWidth(name));
      place_cells = std::max(place_cells, DisplayWidth(lines.back()[1]));
      frame = next;
    }
    std::string text = style.Paint(Ink::kBold, DrawHeading(index)) + "\n";
    for (const auto& [name, place, source] : lines) {
      text += "  " + name + std::string(name_cells - DisplayWidth(name) + 2, ' ');
      text += style.Paint(Ink::kCyan, place);
      if (!source.empty()) text.append(place_cells - DisplayWidth(place) + 2, ' ').append(source);
      text += "\n";
    }
    return text;
  }

  // Lines whose source is at hand are the ones that the user can change.
  std::vector<Index> SharedSites() const {
    std::vector<Index> shared;
    for (Index site = 0; site < std::ssize(seen_in); ++site) {
      if (seen_in[site] > 1) shared.push_back(site);
    }
    const auto lacks_source = [&](Index site) {
      return SourceText(profile.locations[sites.first_location[site]]).empty();
    };
    if (!std::ranges::all_of(shared, lacks_source)) std::erase_if(shared, lacks_source);
    std::ranges::stable_sort(shared, std::greater(), [&](Index site) {
      return std::pair(seen_in[site], total_percent[site]);
    });
    return shared;
  }

  std::string operator()(const TextStyle& style) const {
    if (draws.empty()) return "There is no stack on this clock to draw.\n";
    std::string text;
    for (std::size_t index = 0; index < draws.size(); ++index)
      text += DrawText(index, style) + "\n";

    Sheet shared{.text_rows = kSharedLinesInText};
    shared.columns = {{"stacks", Kind::kCount},
                      {"saves", Kind::kPercent},
                      {"name", Kind::kFunction},
                      {"line"},
                      {"source"}};
    for (const Index site : SharedSites()) {
      const Location& location = profile.locations[sites.first_location[site]];
      shared.rows.push_back({seen_in[site], total_percent[site],
                             profile.functions[location.function].name,
                             PlaceText(profile, location), SourceText(location)});
    }
    if (shared.rows.empty()) return text + "No line is in several stacks; -n draws more.\n";
    return text + "Lines in several stacks, and the share of all " + measure.unit->noun +
           " that removing each saves:\n" + RowsText(shared, style);
  }
};

}  // namespace

Sheet RandomStacksSheet(const Profile& profile, const Measure& measure, std::int64_t count,
                        std::int64_t seed) {
  const Weighing weighing(profile, measure);
  Weight drawable_weight = 0;
  Study study(profile, weighing, DrawStacks(profile, measure, count, seed, drawable_weight));

  Sheet sheet{.summary = weighing.Summary()};
  sheet.summary.push_back({"stacks", Kind::kCount, std::ssize(study.draws)});
  sheet.summary.push_back({"seed", Kind::kId, seed});
  const double unsampled_percent = Percent(weighing.total - drawable_weight, weighing.total);
  if (unsampled_percent >= kNotableUnsampledPercent) {
    sheet.notes.push_back(FormatPercent(unsampled_percent) +
                          " of the time is [unsampled], which has no stack and is never drawn.");
  }
  sheet.columns = {{"stack", Kind::kId},
                   {"tid", Kind::kId},
                   {"thread"},
                   {"state"},
                   {"reason"},
                   {"time_s", Kind::kSeconds},
                   {"depth", Kind::kId},
                   {"name", Kind::kFunction},
                   {"module"},
                   {"inlined"},
                   {"file"},
                   {"line", Kind::kId},
                   {"source"},
                   {"seen_in", Kind::kCount},
                   {"total_pct", Kind::kPercent}};
  for (std::int64_t number = 1; number <= std::ssize(study.draws); ++number) {
    for (std::int64_t depth = 0; depth < std::ssize(study.draws[number - 1].frames); ++depth) {
      sheet.rows.push_back(study.FrameRow(number, depth));
    }
  }
  SetText(sheet, absl::StrCat("Drawn from ", weighing.Headline(), " with --seed ", seed),
          std::move(study));
  return sheet;
}

}  // namespace sampler
