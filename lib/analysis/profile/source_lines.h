// Looks up the source text that a symbolized profile holds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "analysis/profile/profile.h"

namespace sampler {

// Null unless the profile holds that line. `file` may be kNone.
inline const std::string* SourceTextAt(const Profile& profile, Ref<SourceFile> file,
                                       std::int32_t line) {
  if (file == kNone) return nullptr;
  const std::vector<SourceLine>& lines = profile.files[file].lines;
  const auto found = std::ranges::lower_bound(lines, line, {}, &SourceLine::number);
  return found != lines.end() && found->number == line ? &found->text : nullptr;
}

}  // namespace sampler
