#include "analysis/filter/time_window.h"

#include <limits>

#include "analysis/filter/shares.h"
#include "analysis/profile/heap_blocks.h"
#include "analysis/profile/origins.h"
#include "analysis/profile/references.h"

namespace sampler {
namespace {

// Later than any profile, with room to subtract from.
constexpr Nanoseconds kForever = std::numeric_limits<Nanoseconds>::max() / 2;

template <typename Row>
TimeSpan LifeOf(const Row& row) {
  return {.start_ns = row.start_ns, .end_ns = row.end_ns};
}

template <typename Row>
void ClipLife(Row& row, TimeSpan window) {
  const TimeSpan clipped = LifeOf(row).Within(window);
  row.start_ns = clipped.start_ns;
  row.end_ns = clipped.end_ns;
}

}  // namespace

TimeSpan SpanOf(const Profile& profile, const Sample& sample) {
  const Phase& phase = profile.phases[sample.phase];
  if (sample.count == 0) {
    const TimeSpan life = LifeOf(profile.threads[sample.thread]).Within(LifeOf(phase));
    return life.length_ns() > 0 ? life : LifeOf(phase);
  }
  const Nanoseconds resolution_ns = sample.resolution_ns > 0
                                        ? sample.resolution_ns
                                        : profile.processes[phase.process].time_resolution_ns;
  const bool is_side_by_side = sample.resolution_ns > 1 && profile.threads[sample.thread].count > 1;
  const Nanoseconds length_ns = std::max(is_side_by_side ? 0 : sample.duration_ns, resolution_ns);
  const TimeSpan span{.start_ns = sample.time_ns, .end_ns = sample.time_ns + length_ns};
  // Rows of many threads, merged at the memory cap, can outlast their phase.
  const TimeSpan in_phase = span.Within(LifeOf(phase));
  return in_phase.length_ns() > 0 ? in_phase : span;
}

TimeWindow::TimeWindow(const Profile& profile, std::optional<Nanoseconds> from_ns,
                       std::optional<Nanoseconds> to_ns) {
  for (const Nanoseconds late_ns : OffsetsInRun(profile)) {
    by_process_.push_back(
        {.start_ns = from_ns.value_or(0) - late_ns, .end_ns = to_ns.value_or(kForever) - late_ns});
  }
}

std::vector<Nanoseconds> TimeWindow::KeptDurations(const Profile& profile) const {
  std::vector<Nanoseconds> kept_ns;
  kept_ns.reserve(profile.samples.size());
  for (const Sample& sample : profile.samples) {
    const TimeSpan span = SpanOf(profile, sample);
    const Share inside{.part = span.Within(For(profile.threads[sample.thread])).length_ns(),
                       .whole = span.length_ns()};
    kept_ns.push_back(inside.Of(sample.duration_ns));
  }
  return kept_ns;
}

std::vector<bool> TimeWindow::OverlappedPhases(const Profile& profile) const {
  return RowsWhere(profile.phases, [&](const Phase& phase) {
    return LifeOf(phase).Within(by_process_[phase.process]).length_ns() > 0;
  });
}

void TimeWindow::Clip(Profile& profile) const {
  for (Phase& phase : profile.phases) {
    ClipLife(phase, by_process_[phase.process]);
    phase.wall_ns = std::min(phase.wall_ns, LifeOf(phase).length_ns());
    std::erase_if(phase.memory, [&](const MemoryReading& reading) {
      return !LifeOf(phase).Contains(reading.time_ns);
    });
  }
  std::erase_if(profile.heap_blocks, [&](const HeapBlock& block) {
    const TimeSpan window = For(profile.threads[block.thread]);
    return block.born_ns >= window.end_ns ||
           (block.born_ns < window.start_ns && !OutlivesMoment(block, window.start_ns));
  });
  for (HeapBlock& block : profile.heap_blocks) {
    if (block.born_ns < For(profile.threads[block.thread]).start_ns) block.held_over = true;
  }
  for (Thread& thread : profile.threads) ClipLife(thread, For(thread));
  for (Sample& sample : profile.samples) {
    sample.time_ns = std::max(sample.time_ns, For(profile.threads[sample.thread]).start_ns);
  }
  std::erase_if(profile.deadlocks, [&](const Deadlock& deadlock) {
    return std::ranges::all_of(deadlock.members, [&](const DeadlockMember& member) {
      return deadlock.time_ns >= For(profile.threads[member.thread]).end_ns;
    });
  });
}

}  // namespace sampler
