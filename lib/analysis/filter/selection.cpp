#include "analysis/filter/selection.h"

#include <algorithm>

#include "analysis/filter/measured_totals.h"
#include "analysis/filter/shares.h"
#include "analysis/filter/thread_accounting.h"
#include "analysis/filter/time_window.h"
#include "analysis/profile/frames.h"
#include "analysis/profile/heap_blocks.h"
#include "analysis/profile/references.h"
#include "analysis/profile/thread_state.h"

namespace sampler {
namespace {

std::vector<CpuAndWall> TimeByPhase(const Profile& profile) {
  std::vector<CpuAndWall> times(profile.phases.size());
  for (const Sample& sample : profile.samples) {
    times[sample.phase].wall_ns += sample.duration_ns;
    if (IsRunning(sample)) times[sample.phase].cpu_ns += sample.duration_ns;
  }
  return times;
}

// The time during which at least one of the spans lasts.
Nanoseconds UnionLength(std::vector<TimeSpan> spans) {
  std::ranges::sort(spans, {}, &TimeSpan::start_ns);
  Nanoseconds length_ns = 0;
  Nanoseconds covered_to_ns = 0;
  for (const TimeSpan& span : spans) {
    length_ns += std::max<Nanoseconds>(span.end_ns - std::max(span.start_ns, covered_to_ns), 0);
    covered_to_ns = std::max(covered_to_ns, span.end_ns);
  }
  return length_ns;
}

}  // namespace

Selection::Selection(Profile& profile)
    : profile_(profile),
      phase_time_before_(TimeByPhase(profile)),
      kept_phases_(profile.phases.size(), true) {}

void Selection::KeepThreads(const std::vector<bool>& threads) {
  ForEachTableOfThreads(profile_, [&](auto& table) {
    std::erase_if(table, [&](const auto& row) { return !threads[row.thread]; });
  });
  FitSamplesToThreadTotals(profile_);

  std::vector<bool> processes(profile_.processes.size());
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    if (threads[thread]) processes[profile_.threads[thread].process] = true;
  }
  KeepPhases(RowsWhere(profile_.phases,
                       [&](const Phase& phase) -> bool { return processes[phase.process]; }));
}

void Selection::KeepPhases(const std::vector<bool>& phases) {
  for (std::size_t phase = 0; phase < phases.size(); ++phase) {
    if (!phases[phase]) kept_phases_[phase] = false;
  }
  HoldBlocksOver(profile_, kept_phases_);
  ForEachTableOfThreads(profile_, [&](auto& table) {
    std::erase_if(table, [&](const auto& row) { return !phases[row.phase]; });
  });
}

void Selection::KeepSections(const std::vector<bool>& sections) {
  // The chosen sections keep their exact totals, be they too short for any sample. Others stay
  // only as far as samples saw them open at the same time.
  std::vector<bool> seen_inside(sections.size());
  std::vector<bool> kept_sets;
  for (const SectionSet& open : profile_.section_sets) {
    kept_sets.push_back(std::ranges::any_of(open, [&](Ref<Section> one) { return sections[one]; }));
    if (!kept_sets.back()) continue;
    for (const Ref<Section> section : open) seen_inside[section] = true;
  }
  std::vector<SectionTotals> chosen = profile_.section_totals;
  std::erase_if(chosen, [&](const SectionTotals& totals) { return !sections[totals.section]; });
  std::erase_if(profile_.section_totals, [&](const SectionTotals& totals) {
    return sections[totals.section] || !seen_inside[totals.section];
  });

  const auto is_inside = [&](const auto& row) {
    return row.section_set != kNone && kept_sets[row.section_set];
  };
  KeepSamples(RowsWhere(profile_.samples, is_inside));
  std::erase_if(profile_.heap_blocks, std::not_fn(is_inside));
  std::ranges::move(chosen, std::back_inserter(profile_.section_totals));
}

void Selection::KeepSamples(const std::vector<bool>& samples) {
  std::vector<Nanoseconds> kept_ns(samples.size());
  for (std::size_t row = 0; row < samples.size(); ++row) {
    if (samples[row]) kept_ns[row] = profile_.samples[row].duration_ns;
  }
  ShrinkSamples(kept_ns);
}

void Selection::KeepStretchesOfTime(const Stretches& stretches) {
  ShrinkSamples(stretches.kept_ns, &stretches);
  estimated_.calls |= ShrinkCalls(profile_, stretches.calls, stretches.passes);
  KeepRows<Pass>(profile_, stretches.passes);
}

void Selection::KeepCalls(const std::vector<bool>& calls) {
  estimated_.calls |= ShrinkCalls(profile_, calls, {});
}

void Selection::ShrinkSamples(std::span<const Nanoseconds> kept_ns, const Stretches* stretches) {
  if (std::ranges::equal(kept_ns, profile_.samples, {}, {}, &Sample::duration_ns)) return;
  estimated_.events = true;
  estimated_.sections |=
      ShrinkSectionTotals(profile_, kept_ns, stretches != nullptr,
                          stretches != nullptr ? stretches->passes : std::vector<bool>());
  ShrinkThreadTotals(profile_, kept_ns);
  for (std::size_t row = 0; row < kept_ns.size(); ++row) {
    Sample& sample = profile_.samples[row];
    const Share share{.part = kept_ns[row], .whole = sample.duration_ns};
    if (sample.count > 1) sample.count = std::max(static_cast<int>(share.Of(sample.count)), 1);
    sample.duration_ns = kept_ns[row];
  }
  std::erase_if(profile_.samples, [](const Sample& sample) { return sample.duration_ns == 0; });
  std::erase_if(profile_.thread_totals,
                [](const ThreadTotals& totals) { return totals.wall_ns() == 0; });
}

// A phase's wall time becomes the time during which any sample that is left lasted.
void Selection::FitPhases() {
  const std::vector<CpuAndWall> time_after = TimeByPhase(profile_);
  std::vector<std::vector<TimeSpan>> spans(profile_.phases.size());
  for (const Sample& sample : profile_.samples) {
    if (time_after[sample.phase].wall_ns == phase_time_before_[sample.phase].wall_ns) continue;
    // A row without a place in time may lie anywhere in its span, but lasts only its duration.
    const Nanoseconds start_ns = SpanOf(profile_, sample).start_ns;
    spans[sample.phase].push_back({.start_ns = start_ns, .end_ns = start_ns + sample.duration_ns});
  }
  // One thread's samples never overlap, whatever their rounded times say.
  std::vector<Nanoseconds> longest_thread_ns(profile_.phases.size());
  for (const ThreadTotals& totals : profile_.thread_totals) {
    if (profile_.threads[totals.thread].count != 1) continue;
    longest_thread_ns[totals.phase] = std::max(longest_thread_ns[totals.phase], totals.wall_ns());
  }

  for (std::size_t index = 0; index < profile_.phases.size(); ++index) {
    Phase& phase = profile_.phases[index];
    const CpuAndWall& before = phase_time_before_[index];
    if (time_after[index].wall_ns == before.wall_ns) continue;
    const Nanoseconds covered_ns = UnionLength(std::move(spans[index]));
    phase.wall_ns = std::min(phase.wall_ns, std::max(covered_ns, longest_thread_ns[index]));
    const Share cpu{.part = time_after[index].cpu_ns, .whole = before.cpu_ns};
    phase.sampler_cpu_ns = cpu.Of(phase.sampler_cpu_ns);
    if (phase.lost_samples > 0) {
      phase.lost_samples = std::max<std::int64_t>(cpu.Of(phase.lost_samples), 1);
    }
  }
}

void Selection::DropUnusedRunRows() {
  std::vector<bool> has_time(profile_.threads.size());
  for (const ThreadTotals& totals : profile_.thread_totals) has_time[totals.thread] = true;
  std::erase_if(profile_.deadlocks, [&](const Deadlock& deadlock) {
    return std::ranges::none_of(deadlock.members,
                                [&](const auto& member) { return has_time[member.thread]; });
  });
  DropUnreferenced<Wait>(profile_);
  // A thread that was not selected stays, without totals, if it holds a lock that one waits for.
  DropUnreferenced<Thread>(profile_);

  // Filters that have no phase in common leave them all, empty: a profile needs a process.
  if (std::ranges::count(kept_phases_, true) == 0) return;
  KeepRows<Phase>(profile_, kept_phases_);
  DropUnreferenced<Process>(profile_);
}

void Selection::Finish() {
  FitPhases();
  DropUnusedRunRows();
  DropUnusedCode(profile_);
}

}  // namespace sampler
