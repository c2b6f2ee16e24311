#include "analysis/filter/hide.h"

#include "analysis/profile/frames.h"

namespace sampler {

void HideFunctions(Profile& profile, const std::vector<bool>& hidden) {
  const auto is_hidden = [&](const Location& location) {
    return hidden[location.function] && profile.functions[location.function].module != kNone;
  };

  // An inlined frame takes the place of a hidden one that it was inlined into.
  std::vector<bool> leaves_a_vacancy(profile.stacks.size());
  std::vector<Index> promoted;
  for (std::size_t stack = 0; stack < profile.stacks.size(); ++stack) {
    const auto [parent, index] = profile.stacks[stack];
    const Location& location = profile.locations[index];
    const bool is_outermost = !location.inlined || parent == kNone || leaves_a_vacancy[parent];
    leaves_a_vacancy[stack] = is_outermost && is_hidden(location);
    if (is_outermost && location.inlined) promoted.push_back(index);
  }
  for (const Index index : promoted) profile.locations[index].inlined = false;

  std::vector<std::vector<Index>> replacements(profile.locations.size());
  for (Ref<Location> index = 0; index < std::ssize(profile.locations); ++index) {
    if (!is_hidden(profile.locations[index])) replacements[index] = {index};
  }
  ReplaceFrames(profile, replacements);
}

}  // namespace sampler
