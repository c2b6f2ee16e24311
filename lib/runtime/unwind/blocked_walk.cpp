// A function that keeps a frame pointer can't be left without it, unless a function below it
// saved that. We then search its frame for the pair that its prologue pushed: the caller's one and
// the return address. Unset locals and alloca blocks are full of such pairs from earlier calls, so
// a find must pass every check that we have: a wrong stack is worse than an incomplete one.
#include "runtime/unwind/blocked_walk.h"

#include <algorithm>

#include "base/units.h"
#include "runtime/arch/machine_code.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/unwind/link_register/leaf_callers.h"
#include "runtime/unwind/rule_compiler.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kLongestSearch = 256 * base::kKiB;
constexpr std::size_t kMostTrialWalks = 64;
constexpr std::size_t kFramesCheckedAbove = 64;

class CallerSearch {
 public:
  CallerSearch(StackWalker& walker, AddressRange function)
      : walker_(walker), function_(function), depth_(walker.frames().size()) {}

  bool Run() {
    const FrameShape shape = ReadFrameShape(function_);
    Address first = walker_.last_frame().Get(kSp) + shape.least_bytes;
    first += -first % kCallAlignment;
    Address return_address = 0;
    for (Address fp = first; fp < first + kLongestSearch; fp += kCallAlignment) {
      if (trials_ == kMostTrialWalks || !walker_.Read(ReturnAddressInRecord(fp), return_address))
        break;
      if (TryFrameAt(fp, WithoutSignature(return_address), shape.fixed && fp == first)) return true;
    }
    walker_.WalkOnFrom(depth_, Registers{});
    return false;
  }

 private:
  bool TryFrameAt(Address fp, Address return_address, bool is_exact_place) {
    if (!FindLoadedObject(return_address)) return false;
    const std::optional<CallSite> call = CallBefore(return_address);
    if (!call || !WalksToRoot(fp, return_address)) return false;
    if (is_exact_place) return true;
    if (LeadsBackIntoThisFrame()) return false;
    if (call->target && LeadsTo(*call->target, function_.start)) return true;

    // Left over from a call that this very function made.
    const std::span<const Address> above = walker_.frames().subspan(depth_);
    const auto is_here = [&](Address frame) { return function_.Contains(frame); };
    if (std::any_of(above.begin(), above.end(), is_here)) return false;

    // A call to something else may still be the true one, by a jump that we can't follow. An
    // indirect call further up could then be an outer frame's, and would skip callers.
    if (call->target) passed_a_possible_caller_ = true;
    return !passed_a_possible_caller_;
  }

  bool WalksToRoot(Address fp, Address return_address) {
    ++trials_;
    Address saved_fp = 0;
    if (!walker_.Read(fp, saved_fp)) return false;
    const Registers caller = Registers::AboveRecord(fp, saved_fp, return_address);
    return walker_.WalkOnFrom(depth_, caller) == WalkEnd::kRoot;
  }

  // A stale chain joins the live stack at our own return address. There the caller calls this
  // function, while the chain has another in its place.
  bool LeadsBackIntoThisFrame() const {
    const std::span<const Address> frames = walker_.frames();
    const std::size_t end = std::min(frames.size(), depth_ + kFramesCheckedAbove);
    for (std::size_t i = depth_ + 1; i < end; ++i) {
      if (function_.Contains(frames[i - 1])) continue;
      const std::optional<CallSite> call = CallBefore(frames[i] + 1);
      if (call && call->target == function_.start) return true;
    }
    return false;
  }

  StackWalker& walker_;
  AddressRange function_;
  std::size_t depth_;
  std::size_t trials_ = 0;
  bool passed_a_possible_caller_ = false;
};

}  // namespace

bool WalkBlockedStack(StackWalker& walker, const Registers& innermost,
                      [[maybe_unused]] const CallerHints& hints) {
  const WalkEnd end = walker.Walk(innermost);
  if constexpr (kHasLinkRegister) {
    if (end == WalkEnd::kNeedsLinkRegister) return WalkOnFromLeaf(walker, hints);
  }
  if (end != WalkEnd::kNeedsFramePointer) return end == WalkEnd::kRoot;
  const std::optional<AddressRange> function =
      FunctionAround(UnwinderLock(), walker.frames().back());
  return function && CallerSearch(walker, *function).Run();
}

}  // namespace sampler::runtime
