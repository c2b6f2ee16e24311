// The pieces of the critical path.
#pragma once

#include <algorithm>

#include "analysis/profile/profile.h"

namespace sampler {

// The numbers of PathPiece::cause.
enum class PathCause : std::int32_t {
  kRunning,
  kCore,
  kOutside,
  kTimeout,
  kUnknownWaker,
  kProcess,
};
inline constexpr std::size_t kPathCauses = 6;

inline PathCause CauseOf(const PathPiece& piece) {
  const bool is_known = static_cast<std::size_t>(piece.cause) < kPathCauses;
  return is_known ? static_cast<PathCause>(piece.cause) : PathCause::kUnknownWaker;
}

inline bool HasCriticalPath(const Profile& profile) {
  return !profile.critical_path.empty() || !profile.path_notes.empty();
}

inline Sample AsSample(const PathPiece& piece) {
  ThreadState state = ThreadState::kBlocked;
  if (CauseOf(piece) == PathCause::kRunning) state = ThreadState::kRunning;
  if (CauseOf(piece) == PathCause::kCore) state = ThreadState::kReady;
  return {.thread = piece.thread,
          .phase = piece.phase,
          .stack = piece.stack,
          .state = state,
          .time_ns = piece.time_ns,
          .duration_ns = piece.duration_ns,
          .count = piece.count,
          .core = piece.core,
          .wait = piece.wait,
          .section_set = piece.section_set,
          .resolution_ns = std::max<Nanoseconds>(piece.resolution_ns, 1)};
}

// Of a step or a piece.
inline Nanoseconds EndOf(const auto& row) {
  return row.time_ns + std::max(row.duration_ns, row.resolution_ns);
}

// Keeps the part between these times of its process. That may be of no duration.
inline void ClipPiece(PathPiece& piece, Nanoseconds from_ns, Nanoseconds to_ns) {
  const Nanoseconds whole_ns = EndOf(piece) - piece.time_ns;
  const Nanoseconds start_ns = std::max(piece.time_ns, from_ns);
  const Nanoseconds inside_ns = std::max<Nanoseconds>(std::min(EndOf(piece), to_ns) - start_ns, 0);
  if (inside_ns == whole_ns) return;
  const auto share_of = [&](std::int64_t amount) {
    return static_cast<std::int64_t>(static_cast<__int128_t>(amount) * inside_ns / whole_ns);
  };
  piece.time_ns = start_ns;
  piece.duration_ns = share_of(piece.duration_ns);
  if (piece.resolution_ns > 0) piece.resolution_ns = inside_ns;
  if (piece.count > 1) piece.count = std::max(static_cast<std::int32_t>(share_of(piece.count)), 1);
}

}  // namespace sampler
