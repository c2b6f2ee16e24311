// Rewrites the frames of every stack in a profile. Time and samples stay as they are.
#pragma once

#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

// Puts `replacements[location]`, outermost first, in the place of each frame. The replacements
// may be locations beyond the list's own length. A stack that would lose every frame keeps its
// root, since its time must stay somewhere.
void ReplaceFrames(Profile& profile, const std::vector<std::vector<Index>>& replacements);

// Counts inlined code as part of the function that it was inlined into, except for the functions
// marked in `spared` (by index; it may be empty).
//
//   main;solve;square(inlined)  ->  main;solve
void FoldInlinedFrames(Profile& profile, const std::vector<bool>& spared = {});

// For after stacks were added or given other parents.
void MergeEqualStacks(Profile& profile);

// Removes the stacks, locations, functions and files that nothing refers to.
void DropUnusedCode(Profile& profile);

}  // namespace sampler
