#include "analysis/filter/slow_passes.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "analysis/filter/kept_lengths.h"
#include "analysis/profile/durations.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "base/name_pattern.h"
#include "base/values.h"

namespace sampler {
namespace {

// Taking a sample lengthens its call, by a notable part of this.
constexpr Nanoseconds kShortestFairLimit = 50 * base::kNsPerUs;

// A length is converted from ticks once for its histogram and once for its pass, at rates that may
// differ by one part in this many.
constexpr Nanoseconds kConversionSlack = 10000;

using ThingKey = std::pair<bool, std::string>;

ThingKey KeyOf(const Profile& profile, Ref<Probe> probe, Ref<Section> section) {
  return {probe == kNone,
          probe == kNone ? profile.sections[section].name : profile.probes[probe].name};
}

void Sharpen(Durations& durations, std::vector<Nanoseconds>& lengths) {
  std::ranges::sort(lengths);
  std::vector<DurationBucket> buckets;
  for (const DurationBucket& bucket : durations.histogram) {
    const auto first = std::ranges::lower_bound(lengths, bucket.low_ns);
    const auto last = std::ranges::upper_bound(lengths, bucket.high_ns);
    if (last - first == bucket.count) {
      std::for_each(first, last, [&](Nanoseconds ns) { buckets.push_back({ns, ns, 1}); });
    } else {
      buckets.push_back(bucket);
    }
  }
  durations.histogram = std::move(buckets);
}

std::map<ThingKey, TimedThing> AllTimedThings(const Profile& profile) {
  const TimedTotals sharpened = SharpenedTotals(profile);
  std::map<ThingKey, TimedThing> things;
  for (const CallTotals& totals : sharpened.calls) {
    if (!profile.probes[totals.probe].timed) continue;
    TimedThing& thing = things[KeyOf(profile, totals.probe, kNone)];
    AddDurations(thing.all, totals.durations);
    thing.unfinished += totals.count - CountOf(totals.durations);
  }
  for (const SectionTotals& totals : sharpened.sections) {
    TimedThing& thing = things[KeyOf(profile, kNone, totals.section)];
    AddDurations(thing.all, totals.durations);
    thing.unfinished += totals.left_open;
  }
  for (auto& [key, thing] : things) std::tie(thing.is_section, thing.name) = key;
  return things;
}

absl::Status NothingNamed(const std::string& name, const std::map<ThingKey, TimedThing>& things) {
  base::NearNames near(name);
  for (const auto& [key, thing] : things) near.Consider(thing.name);
  return Error("no timed function or section matches \"", name, "\"",
               near.Best().empty() ? "" : "; " + near.Suggestion());
}

Durations PartOnOneSide(const Durations& all, Nanoseconds limit_ns, bool slow) {
  std::vector<DurationBucket> lengths;
  for (const DurationBucket& bucket : all.histogram) {
    const Nanoseconds low_ns = std::max(bucket.low_ns, all.min_ns);
    const Nanoseconds high_ns = std::max(std::min(bucket.high_ns, all.max_ns), low_ns);
    const Nanoseconds cut_ns = std::clamp(limit_ns, low_ns, high_ns + 1);
    // Rounded up, since the longest length is known to be there.
    const __int128_t width = high_ns + 1 - low_ns;
    const auto above = static_cast<std::int64_t>(
        (__int128_t{bucket.count} * (high_ns + 1 - cut_ns) + width - 1) / width);
    const DurationBucket part = slow ? DurationBucket{cut_ns, high_ns, above}
                                     : DurationBucket{low_ns, cut_ns - 1, bucket.count - above};
    if (part.count > 0) lengths.push_back(part);
  }
  return PartWithLengths(all, std::move(lengths));
}

template <typename Totals>
void ReplaceBySlowPart(const std::vector<TimedThing>& things, const Table<Totals>& unfiltered,
                       Table<Totals>& table, const auto& key_of) {
  const auto thing_of = [&](const Totals& totals) {
    return std::ranges::find(things, key_of(totals), [](const TimedThing& thing) {
      return ThingKey(thing.is_section, thing.name);
    });
  };
  std::erase_if(table, [&](const Totals& totals) { return thing_of(totals) != things.end(); });
  for (Totals totals : unfiltered) {
    const auto thing = thing_of(totals);
    if (thing == things.end()) continue;
    totals.durations = SlowPart(totals.durations, thing->limit_ns);
    totals.count = CountOf(totals.durations);
    if (totals.count > 0) table.push_back(std::move(totals));
  }
}

}  // namespace

absl::StatusOr<SlowLimit> SlowLimit::Parse(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  SlowLimit limit;
  if (equals != std::string::npos)
    limit.name = base::Trim(std::string_view(text).substr(0, equals));
  const std::string value = base::Lowercase(base::Trim(std::string_view(text).substr(equals + 1)));
  double percent = 0;
  if (value.starts_with('p') && absl::SimpleAtod(value.substr(1), &percent) && percent >= 0 &&
      percent <= 100) {
    limit.fraction = percent / 100;
    return limit;
  }
  const std::optional<Nanoseconds> length_ns = base::ParseDurationNs(value);
  if (!length_ns) {
    return Error("\"", text, "\" is no time such as 50ms, percentile such as p99, or NAME=either");
  }
  limit.length_ns = *length_ns;
  return limit;
}

std::string TimedThing::CountText(std::int64_t count) const {
  if (!is_section) return Plural(count, "call") + " of " + ShortName(name);
  return FormatCount(count) + (count == 1 ? " pass" : " passes") + " through [" + name + "]";
}

absl::StatusOr<std::vector<TimedThing>> FindSlowPasses(const Profile& profile,
                                                       const std::vector<std::string>& limits) {
  const std::map<ThingKey, TimedThing> all = AllTimedThings(profile);
  if (all.empty()) return Error("nothing was timed: record with --time FUNCTION, or mark sections");
  if (profile.passes.empty()) {
    return Error(
        "the profile has no call or pass that a sample fell in; if an earlier release "
        "wrote it, record it again");
  }
  std::map<ThingKey, TimedThing> chosen;
  for (const std::string& text : limits) {
    SAMPLER_ASSIGN_OR_RETURN(const SlowLimit limit, SlowLimit::Parse(text));
    const base::NamePattern pattern(limit.name);
    bool has_match = false;
    for (const auto& [key, thing] : all) {
      if (!limit.name.empty() && thing.name != limit.name && !pattern.Matches(thing.name)) continue;
      has_match = true;
      const Nanoseconds percentile_ns = Percentile(thing.all, limit.fraction.value_or(0));
      chosen[key] = thing;
      chosen[key].limit_ns =
          limit.fraction ? percentile_ns - percentile_ns / kConversionSlack : limit.length_ns;
    }
    if (!has_match) return NothingNamed(limit.name, all);
  }
  for (const Pass& pass : profile.passes) {
    if (pass.probe == kNone && pass.section == kNone) continue;
    const auto found = chosen.find(KeyOf(profile, pass.probe, pass.section));
    if (found == chosen.end()) continue;
    TimedThing& thing = found->second;
    (pass.duration_ns >= thing.limit_ns ? thing.slow_passes : thing.typical_passes).push_back(pass);
  }
  std::vector<TimedThing> things;
  things.reserve(chosen.size());
  for (auto& [key, thing] : chosen) things.push_back(std::move(thing));
  std::ranges::stable_sort(things, std::greater(), [](const TimedThing& thing) {
    return SlowPart(thing.all, thing.limit_ns).total_ns;
  });
  return things;
}

TimedTotals SharpenedTotals(const Profile& profile) {
  std::map<std::tuple<Index, Index, Index, Index>, std::vector<Nanoseconds>> lengths;
  for (const Pass& pass : profile.passes) {
    lengths[{pass.probe, pass.section, pass.thread, pass.phase}].push_back(pass.duration_ns);
  }
  TimedTotals sharpened{profile.call_totals, profile.section_totals};
  for (CallTotals& row : sharpened.calls) {
    Sharpen(row.durations, lengths[{row.probe, kNone, row.thread, row.phase}]);
  }
  for (SectionTotals& row : sharpened.sections) {
    Sharpen(row.durations, lengths[{kNone, row.section, row.thread, row.phase}]);
  }
  return sharpened;
}

Durations SlowPart(const Durations& all, Nanoseconds limit_ns) {
  return PartOnOneSide(all, limit_ns, /*slow=*/true);
}

Durations TypicalPart(const Durations& all, Nanoseconds limit_ns) {
  return PartOnOneSide(all, limit_ns, /*slow=*/false);
}

void KeepSlowTotals(const std::vector<TimedThing>& things, const TimedTotals& unfiltered,
                    Profile& profile) {
  ReplaceBySlowPart(things, unfiltered.calls, profile.call_totals,
                    [&](const CallTotals& totals) { return KeyOf(profile, totals.probe, kNone); });
  ReplaceBySlowPart(
      things, unfiltered.sections, profile.section_totals,
      [&](const SectionTotals& totals) { return KeyOf(profile, kNone, totals.section); });
}

std::vector<std::string> SlowPassNotes(const Profile& profile,
                                       const std::vector<TimedThing>& things) {
  constexpr std::size_t kMostThingsTold = 3;
  std::vector<std::string> notes;
  for (const TimedThing& thing :
       std::span(things).first(std::min(things.size(), kMostThingsTold))) {
    const Durations slow = SlowPart(thing.all, thing.limit_ns);
    const std::int64_t sampled = std::ssize(thing.slow_passes);
    const std::int64_t count = std::max(CountOf(slow), sampled);
    std::string note = absl::StrCat(FormatCount(count), " of ", thing.CountText(CountOf(thing.all)),
                                    " took ", FormatDuration(thing.limit_ns), " or more");
    if (count > 0) absl::StrAppend(&note, ", and samples fell in ", FormatCount(sampled));
    if (thing.unfinished > 0) {
      absl::StrAppend(&note, "; ", FormatCount(thing.unfinished), " more had no end to go by");
    }
    if (thing.limit_ns < kShortestFairLimit && count > 0) {
      note += ". A sample lengthens its call by microseconds, so some are slow only through that";
    }
    notes.push_back(note + ".");
  }
  const Process& latest =
      *std::ranges::max_element(profile.processes, {}, &Process::passes_from_ns);
  if (latest.passes_from_ns > 0) {
    notes.push_back(absl::StrCat("The memory cap was reached: calls and passes that began before ",
                                 FormatDuration(latest.passes_from_ns), " have no samples."));
  }
  return notes;
}

PassSpans::PassSpans(const Profile& profile, std::vector<Pass> passes)
    : by_thread_(profile.threads.size()) {
  std::ranges::sort(passes, {}, &Pass::time_ns);
  for (const Pass& pass : passes) {
    std::vector<TimeSpan>& spans = by_thread_[pass.thread];
    if (spans.empty() || spans.back().end_ns < pass.time_ns) spans.push_back({pass.time_ns, 0});
    spans.back().end_ns = std::max(spans.back().end_ns, pass.time_ns + pass.duration_ns);
  }
}

bool PassSpans::Contain(Ref<Thread> thread, Nanoseconds time_ns) const {
  const std::vector<TimeSpan>& spans = by_thread_[thread];
  const auto later = std::ranges::upper_bound(spans, time_ns, {}, &TimeSpan::start_ns);
  return later != spans.begin() && later[-1].Contains(time_ns);
}

}  // namespace sampler
