// Where each lock's holders were, grouped by function. One that is reached by many call paths must
// not lose the blame to one that has a single path. So a group keeps only as many of its callers as
// leave it its rank:
//
//   a;rebuild 30%, b;rebuild 30%, c;flush 40%  ->  rebuild 60%, c;flush 40%
#pragma once

#include <string>
#include <vector>

#include "analysis/views/run/own_paths.h"

namespace sampler {

class Holders {
 public:
  Holders(const Profile& profile, const OwnPaths& paths);

  // kNone if the wait has no holder's stack.
  Index GroupOf(Ref<Wait> wait) const { return wait == kNone ? kNone : group_of_wait_[wait]; }

  // The end of the call path that the group shares, outermost first. Empty for kNone.
  std::vector<Index> Functions(Index group) const {
    return group == kNone ? std::vector<Index>() : groups_[group];
  }

  // "main;rebuild", or "[unknown]" for kNone.
  std::string Text(Index group) const;

 private:
  const Profile& profile_;
  std::vector<Index> group_of_wait_;
  std::vector<std::vector<Index>> groups_;
};

}  // namespace sampler
