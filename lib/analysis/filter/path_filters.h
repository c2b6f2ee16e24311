// The filters that go by more than a row's thread, phase and stack, for the critical path.
#pragma once

#include "analysis/filter/matching.h"
#include "analysis/filter/time_window.h"

namespace sampler {

using MatchSamples = absl::StatusOr<Match> (*)(const Profile&, const std::vector<std::string>&);

// Keeps the pieces that would match if they were samples.
void KeepMatchingPieces(Profile& profile, MatchSamples match,
                        const std::vector<std::string>& items);

void KeepPiecesInSections(Profile& profile, const std::vector<bool>& sections);
void KeepPiecesInWindow(Profile& profile, const TimeWindow& window);

}  // namespace sampler
