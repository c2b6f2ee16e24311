// The tables of exact counts and times: sections, and the totals of probed calls.
#include "runtime/counters/recorded_clock.h"
#include "runtime/output/profile_parts.h"

namespace sampler::runtime {
namespace {

void WriteDurations(JsonStream& json, const Tally& tally) {
  json.Key("durations").Object([&] {
    json.Key("total_ns").Number(tally.total_ns);
    json.Key("min_ns").Number(tally.min_ns);
    json.Key("max_ns").Number(tally.max_ns);
    json.Key("histogram").Array([&] {
      for (const BucketCount& entry : tally.histogram) {
        json.Array([&] {
          json.Number(g_recorded_clock.ToNanoseconds(ShortestIn(entry.bucket)));
          json.Number(g_recorded_clock.ToNanoseconds(ShortestIn(entry.bucket + 1)));
          json.Number(entry.count);
        });
      }
    });
  });
}

void WriteAccountAndCount(const ProfileOutput& out, Index account_index, const Tally& tally) {
  const Account& account = out.recording.ledger.accounts[account_index];
  out.json.Key("thread").Number(out.selection.threads[account.thread]);
  out.json.Key("phase").Number(account.phase - out.selection.first_phase);
  out.json.Key("count").Number(tally.count);
}

}  // namespace

void WriteSectionTables(const ProfileOutput& out) {
  JsonStream& json = out.json;
  const Selection& used = out.selection;
  if (used.sections.empty()) return;
  out.Table("sections", used.sections, [&](Index section) {
    json.Key("name").Text(NameOfSection(static_cast<SectionId>(section)));
  });
  out.Table("section_sets", [&] {
    used.section_sets.ForEach([&](Index set) {
      json.Array([&] {
        for (const SectionId id : out.recording.section_sets[set].members()) {
          json.Number(used.sections[id]);
        }
      });
    });
  });
  const auto write_totals = [&](const TallyTable::Key& key, const Tally& tally) {
    json.Entry([&] {
      json.Key("section").Number(used.sections[key.subject]);
      WriteAccountAndCount(out, key.account, tally);
      if (tally.left_open != 0) json.Key("left_open").Number(tally.left_open);
      if (tally.unmatched_stops != 0) json.Key("unmatched_stops").Number(tally.unmatched_stops);
      WriteDurations(json, tally);
    });
  };
  out.Table("section_totals",
            [&] { out.recording.section_tallies.ForEachFrom(used.first_account, write_totals); });
}

void WriteCallTotals(const ProfileOutput& out, const Subset& probes) {
  const auto write_totals = [&](const TallyTable::Key& key, const Tally& tally) {
    if (probes[key.subject] == kNone) return;
    out.json.Entry([&] {
      out.json.Key("probe").Number(probes[key.subject]);
      WriteAccountAndCount(out, key.account, tally);
      if (tally.is_timed()) WriteDurations(out.json, tally);
    });
  };
  out.Table("call_totals", [&] {
    out.recording.call_tallies.ForEachFrom(out.selection.first_account, write_totals);
  });
}

}  // namespace sampler::runtime
