#include "analysis/filter/measured_totals.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <tuple>

#include "analysis/filter/kept_lengths.h"
#include "analysis/filter/shares.h"
#include "analysis/profile/durations.h"
#include "analysis/profile/references.h"

namespace sampler {
namespace {

// A section or probe (or kNone for any), a thread and a phase.
using TotalsKey = std::tuple<Index, Index, Index>;

using Witnesses = absl::flat_hash_map<TotalsKey, std::vector<Witness>>;

// Of the calls or of the sections. Those of a process that has dropped some are no fair draw.
template <typename Subject>
Witnesses PassesAsWitnesses(const Profile& profile, const std::vector<bool>& kept,
                            Ref<Subject> Pass::*subject) {
  Witnesses witnesses;
  for (std::size_t row = 0; row < kept.size(); ++row) {
    const Pass& pass = profile.passes[row];
    const Process& process = profile.processes[profile.threads[pass.thread].process];
    if (pass.*subject == kNone || process.passes_from_ns > 0) continue;
    witnesses[TotalsKey(pass.*subject, pass.thread, pass.phase)].push_back(
        {Witness::kPass, pass.duration_ns, kept[row]});
  }
  return witnesses;
}

Witness::Kind KindOf(const Call& call) {
  if (call.kept_as == "sampled") return Witness::kSampled;
  return call.kept_as == "first" ? Witness::kFirst : Witness::kSlowest;
}

// It may hold fewer than were counted: some calls or passes are never timed.
void ScaleHistogram(Durations& durations, Share share) {
  std::vector<std::int64_t> counts;
  counts.reserve(durations.histogram.size());
  for (const DurationBucket& bucket : durations.histogram) counts.push_back(bucket.count);
  counts = Apportion(share.Of(CountOf(durations)), std::move(counts));
  for (std::size_t index = 0; index < counts.size(); ++index) {
    durations.histogram[index].count = counts[index];
  }
  std::erase_if(durations.histogram, [](const auto& bucket) { return bucket.count == 0; });
}

void ShrinkPassCount(SectionTotals& totals, Share time, std::span<const Witness> witnesses) {
  if (!witnesses.empty() && CountOf(totals.durations) > 0) {
    totals.durations = EstimateKeptLengths(totals.durations, witnesses);
    totals.count = CountOf(totals.durations);
    return;
  }
  const std::int64_t count = std::max<std::int64_t>(time.Of(totals.count), 1);
  ScaleHistogram(totals.durations, {.part = count, .whole = totals.count});
  totals.count = count;
}

// What the calls that the profile holds tell about one row of call_totals.
struct CallEvidence {
  // The first and the slowest calls stand for themselves, and sampled ones for all the others.
  Share singled_out{.part = 0, .whole = 0};
  Share sampled{.part = 0, .whole = 0};
  Share time{.part = 0, .whole = 0};
  std::vector<Nanoseconds> kept_durations;

  void Add(const Call& call, bool is_kept) {
    Share& share = call.kept_as == "sampled" ? sampled : singled_out;
    share.whole += 1;
    time.whole += call.duration_ns.value_or(0);
    if (!is_kept) return;
    share.part += 1;
    time.part += call.duration_ns.value_or(0);
    if (call.duration_ns) kept_durations.push_back(*call.duration_ns);
  }

  std::int64_t held() const { return singled_out.whole + sampled.whole; }
  std::int64_t kept() const { return singled_out.part + sampled.part; }

  std::int64_t EstimateCount(std::int64_t count) const {
    const Share& typical = sampled.whole > 0 ? sampled : singled_out;
    return singled_out.part + typical.Of(std::max<std::int64_t>(count - singled_out.whole, 0));
  }
};

void RecountExactly(CallTotals& totals, CallEvidence& evidence) {
  totals.count = evidence.kept();
  // A share, not a sum, since recursive calls overlap.
  totals.durations = {.total_ns = evidence.time.Of(totals.durations.total_ns)};
  if (evidence.kept_durations.empty()) return;
  std::ranges::sort(evidence.kept_durations);
  totals.durations.min_ns = evidence.kept_durations.front();
  totals.durations.max_ns = evidence.kept_durations.back();
  for (const Nanoseconds length : evidence.kept_durations) {
    totals.durations.histogram.push_back({.low_ns = length, .high_ns = length, .count = 1});
  }
}

void EstimateCalls(CallTotals& totals, const CallEvidence& evidence,
                   std::span<const Witness> witnesses) {
  const Share share{.part = evidence.EstimateCount(totals.count), .whole = totals.count};
  const std::int64_t timed = CountOf(totals.durations);
  if (witnesses.empty() || timed == 0) {
    totals.count = share.part;
    totals.durations.total_ns = share.Of(totals.durations.total_ns);
    ScaleHistogram(totals.durations, share);
    return;
  }
  totals.durations = EstimateKeptLengths(totals.durations, witnesses);
  totals.count = CountOf(totals.durations) + share.Of(std::max(totals.count - timed, 0L));
}

}  // namespace

bool ShrinkSectionTotals(Profile& profile, std::span<const Nanoseconds> kept_ns, bool scale_counts,
                         const std::vector<bool>& kept_passes) {
  if (profile.section_totals.empty()) return false;
  Witnesses all_witnesses = PassesAsWitnesses(profile, kept_passes, &Pass::section);
  absl::flat_hash_map<TotalsKey, Share> shares;
  for (std::size_t row = 0; row < profile.samples.size(); ++row) {
    const Sample& sample = profile.samples[row];
    const auto add_to = [&](Ref<Section> section) {
      const TotalsKey key(section, sample.thread, sample.phase);
      Share& share = shares.try_emplace(key, Share{.part = 0, .whole = 0}).first->second;
      share.part += kept_ns[row];
      share.whole += sample.duration_ns;
    };
    add_to(kNone);
    if (sample.section_set == kNone) continue;
    for (const Ref<Section> section : profile.section_sets[sample.section_set]) add_to(section);
  }

  bool estimated = false;
  std::vector<bool> stays(profile.section_totals.size(), true);
  for (std::size_t row = 0; row < stays.size(); ++row) {
    SectionTotals& totals = profile.section_totals[row];
    auto found = shares.find(TotalsKey(totals.section, totals.thread, totals.phase));
    const bool was_sampled = found != shares.end();
    if (!was_sampled) found = shares.find(TotalsKey(kNone, totals.thread, totals.phase));
    if (found == shares.end() || found->second.part == found->second.whole) continue;
    const Share share = found->second;
    stays[row] = share.part > 0;
    if (!stays[row]) continue;
    estimated = true;
    const Nanoseconds total_ns = totals.durations.total_ns;
    if (scale_counts && totals.count > 0) {
      ShrinkPassCount(totals, share,
                      all_witnesses[TotalsKey(totals.section, totals.thread, totals.phase)]);
    }
    if (was_sampled || scale_counts) totals.durations.total_ns = share.Of(total_ns);
  }
  KeepRows<SectionTotals>(profile, stays);
  return estimated;
}

bool ShrinkCalls(Profile& profile, const std::vector<bool>& kept,
                 const std::vector<bool>& kept_passes) {
  absl::flat_hash_map<TotalsKey, CallEvidence> all_evidence;
  Witnesses all_witnesses = PassesAsWitnesses(profile, kept_passes, &Pass::probe);
  for (std::size_t row = 0; row < profile.calls.size(); ++row) {
    const Call& call = profile.calls[row];
    const TotalsKey key(call.probe, call.thread, call.phase);
    all_evidence[key].Add(call, kept[row]);
    if (call.duration_ns)
      all_witnesses[key].push_back({KindOf(call), *call.duration_ns, kept[row]});
  }
  KeepRows<Call>(profile, kept);

  bool estimated = false;
  for (CallTotals& totals : profile.call_totals) {
    const TotalsKey key(totals.probe, totals.thread, totals.phase);
    CallEvidence& evidence = all_evidence[key];
    const std::vector<Witness>& witnesses = all_witnesses[key];
    const bool holds_every_call = evidence.held() == totals.count;
    estimated |= !holds_every_call;
    if (evidence.kept() == evidence.held() && std::ranges::all_of(witnesses, &Witness::is_kept))
      continue;
    if (holds_every_call) {
      RecountExactly(totals, evidence);
    } else {
      EstimateCalls(totals, evidence, witnesses);
    }
  }
  std::erase_if(profile.call_totals, [](const CallTotals& totals) { return totals.count == 0; });
  return estimated;
}

}  // namespace sampler
