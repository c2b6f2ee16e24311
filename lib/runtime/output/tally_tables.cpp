// The tables of exact counts and times: sections, and the totals of probed calls.
#include "runtime/counters/recorded_clock.h"
#include "runtime/output/profile_parts.h"

namespace sampler::runtime {
namespace {

model::Durations DurationsOf(const Tally& tally) {
  model::Durations durations{
      .total_ns = tally.total_ns, .min_ns = tally.min_ns, .max_ns = tally.max_ns};
  for (const BucketCount& entry : tally.histogram) {
    durations.histogram.push_back(
        {.low_ns = g_recorded_clock.ToNanoseconds(ShortestIn(entry.bucket)),
         .high_ns = g_recorded_clock.ToNanoseconds(ShortestIn(entry.bucket + 1)),
         .count = static_cast<std::int64_t>(entry.count)});
  }
  return durations;
}

}  // namespace

void WriteSectionTables(const ProfileOutput& out) {
  const Selection& used = out.selection;
  if (used.sections.empty()) return;
  out.Rows(used.sections, [&](Index section) {
    return model::Section{NameOfSection(static_cast<SectionId>(section))};
  });
  out.Rows(used.section_sets, [&](Index set) {
    model::SectionSet row;
    for (const SectionId id : out.recording.section_sets[set].members()) {
      row.emplace_back(used.sections[id]);
    }
    return row;
  });
  const auto write_totals = [&](const TallyTable::Key& key, const Tally& tally) {
    out.json.Entry(model::SectionTotals{.section = used.sections[key.subject],
                                        .thread = out.ThreadOf(key.account),
                                        .phase = out.PhaseOf(key.account),
                                        .count = tally.count,
                                        .left_open = tally.left_open,
                                        .unmatched_stops = tally.unmatched_stops,
                                        .durations = DurationsOf(tally)});
  };
  out.json.Rows<model::SectionTotals>(
      [&] { out.recording.section_tallies.ForEachFrom(used.first_account, write_totals); });
}

void WriteCallTotals(const ProfileOutput& out, const Subset& probes) {
  const auto write_totals = [&](const TallyTable::Key& key, const Tally& tally) {
    if (probes[key.subject] == kNone) return;
    out.json.Entry(model::CallTotals{.probe = probes[key.subject],
                                     .thread = out.ThreadOf(key.account),
                                     .phase = out.PhaseOf(key.account),
                                     .count = tally.count,
                                     .durations = DurationsOf(tally)});
  };
  out.json.Rows<model::CallTotals>(
      [&] { out.recording.call_tallies.ForEachFrom(out.selection.first_account, write_totals); });
}

}  // namespace sampler::runtime
