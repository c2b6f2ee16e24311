#include "runtime/counters/section_tally.h"

#include <utility>

#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

// With more passes open, the outermost and the latest stay timed, and those between are counted.
constexpr int kMostLinks = 1024;
constexpr int kOutermostLinksKept = kMostLinks / 2;
constexpr int kLinksRecycled = kMostLinks / 4;

}  // namespace

void SectionTally::AddSampled(const Pass& pass, Ticks length, SampledPasses& passes) const {
  if (pass.outer != &outside_ && !passes.HasRoomForRecursion()) return;
  const SignalsBlocked blocked;
  passes.Add({Timed::kSection, id}, length);
}

SectionTally::Pass* SectionTally::MakeRoom(SheetMemory& memory) {
  const SignalsBlocked blocked;
  Pass* latest = latest_;
  if (latest->inner != nullptr) return latest->inner;
  if (links_ == kMostLinks) {
    RecycleMiddleLinks();
  } else if (auto* link = memory.New<Pass>()) {
    link->outer = latest;
    latest->inner = link;
    ++links_;
  } else {
    ++latest->unlisted;
  }
  return latest->inner;
}

void SectionTally::RecycleMiddleLinks() {
  Pass* before = &outside_;
  for (int i = 0; i < kOutermostLinksKept; ++i) before = before->inner;
  Pass* first = before->inner;
  Pass* last = before;
  for (int i = 0; i < kLinksRecycled; ++i) {
    last = last->inner;
    before->unlisted += 1 + std::exchange(last->unlisted, 0);
  }
  before->inner = std::exchange(last->inner, nullptr);
  before->inner->outer = before;
  first->outer = latest_;
  first->outer->inner = first;
}

SectionTally::Pass* SectionTally::FindPassToStop(const Activation& caller) {
  Pass* latest = latest_;
  Pass* own = latest;
  while (own != &outside_ && own->began_in.frame <= caller.frame && own->began_in != caller) {
    own = own->outer;
  }
  if (own != latest && own->began_in == caller) {
    std::int64_t skipped = std::exchange(own->unlisted, 0);
    for (Pass* pass = latest; pass != own; pass = pass->outer) {
      skipped += 1 + std::exchange(pass->unlisted, 0);
    }
    left_open.Set(left_open.Read() + skipped);
    stops_where_it_starts_ = true;
    return own;
  }
  if (latest->unlisted > 0) {
    --latest->unlisted;
    untimed.Increment();
    return nullptr;
  }
  if (latest == &outside_) {
    unmatched_stops.Increment();
    return nullptr;
  }
  stops_elsewhere_ = true;
  return latest;
}

std::int64_t SectionTally::CountOpenPasses() const {
  std::int64_t count = outside_.unlisted;
  const Pass* pass = latest_;
  // Bounded, since the thread may be relinking them.
  for (int i = 0; i < kMostLinks && pass != &outside_; ++i, pass = pass->outer) {
    count += 1 + pass->unlisted;
  }
  return count;
}

}  // namespace sampler::runtime
