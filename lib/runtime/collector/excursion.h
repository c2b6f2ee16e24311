// A thread that was looked at seldom, and then found away from the wait that it had been idle in.
//
// The new wait gets half of the gap before that look, and from then on the looks come often. That
// is right on average only if the thread stays away for longer than the gap. Shorter excursions
// mostly fall between two looks, so one that is caught must stand for a whole gap.
#pragma once

#include "runtime/recording/sample_table.h"

namespace sampler::runtime {

struct Excursion {
  Index idle_stack = kNone;
  RowHandle idle_row;
  RowHandle away_row;
  Nanoseconds gap = 0;
  Nanoseconds seen_at = 0;

  bool IsShortAt(Nanoseconds now) const { return now - seen_at < gap; }

  // Moves time between the two rows. Over the ends of long excursions, the moves cancel out.
  void End(Nanoseconds now, SampleTable& samples) const {
    Row* idle = samples.Find(idle_row);
    Row* away = samples.Find(away_row);
    if (idle == nullptr || away == nullptr) return;
    const Nanoseconds moved =
        std::clamp(gap / 2 - (now - seen_at), -away->duration, idle->duration);
    idle->duration -= moved;
    away->duration += moved;
    away->time = std::max(away->time - moved, idle->time);
  }
};

}  // namespace sampler::runtime
