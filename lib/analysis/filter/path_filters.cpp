#include "analysis/filter/path_filters.h"

#include "analysis/profile/path_pieces.h"
#include "analysis/profile/references.h"

namespace sampler {

void KeepMatchingPieces(Profile& profile, MatchSamples match,
                        const std::vector<std::string>& items) {
  if (profile.critical_path.empty()) return;
  Profile as_samples{.waits = profile.waits};
  for (const PathPiece& piece : profile.critical_path)
    as_samples.samples.push_back(AsSample(piece));
  std::vector<bool> kept = match(as_samples, items).value_or(Match()).rows;
  kept.resize(profile.critical_path.size());
  KeepRows<PathPiece>(profile, kept);
}

void KeepPiecesInSections(Profile& profile, const std::vector<bool>& sections) {
  std::erase_if(profile.critical_path, [&](const PathPiece& piece) {
    return piece.section_set == kNone ||
           std::ranges::none_of(profile.section_sets[piece.section_set],
                                [&](Ref<Section> open) { return sections[open]; });
  });
}

void KeepPiecesInWindow(Profile& profile, const TimeWindow& window) {
  for (PathPiece& piece : profile.critical_path) {
    const TimeSpan span = window.For(profile.threads[piece.thread]);
    ClipPiece(piece, span.start_ns, span.end_ns);
  }
  std::erase_if(profile.critical_path,
                [](const PathPiece& piece) { return piece.duration_ns == 0; });
}

}  // namespace sampler
