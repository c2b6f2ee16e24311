// The time for which a stack held up the end of the run. analysis/path chooses the pieces.
#pragma once

#include <absl/strings/str_join.h>

#include "analysis/measure/measure.h"
#include "analysis/profile/path_pieces.h"

namespace sampler {

inline void WeighCriticalPath(const Profile& profile, const TakeWeight& take) {
  for (const PathPiece& piece : profile.critical_path) take(AsSample(piece), piece.duration_ns);
}

inline Blindness GapInCriticalPath(const Profile& profile) {
  Nanoseconds whole_ns = profile.path_gap_ns;
  for (const PathPiece& piece : profile.critical_path) whole_ns += piece.duration_ns;
  return {Percent(profile.path_gap_ns, whole_ns), absl::StrJoin(profile.path_notes, " ")};
}

inline constexpr Measure kCriticalTime{.name = "critical",
                                       .title = "critical path",
                                       .family = "critical",
                                       .unit = &kTime,
                                       .weigh = WeighCriticalPath,
                                       .blindness = GapInCriticalPath,
                                       .is_recorded = HasCriticalPath};

}  // namespace sampler
