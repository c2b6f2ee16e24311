// The caller's frame begins where the leaf's ends, and holds the caller's own return address. The
// call before that names the caller, unless it went through a pointer; then the functions whose
// addresses lie just above are suspects. The caller must have a call that leads to the leaf, with a
// frame that puts the return address just where that was found.
#include "runtime/unwind/link_register/leaf_callers.h"

#include <algorithm>
#include <utility>

#include "base/units.h"
#include "runtime/arch/machine_code.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/unwind/link_register/call_facts.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kLargestCallerFrame = 128 * base::kKiB;
constexpr std::size_t kMostReturnAddressesTried = 32;
constexpr std::size_t kBytesSearchedForSuspects = 512;

// A word of the stack, as the return address that it would stand for.
Address AsReturnAddress(Address word) {
  Registers frame = RegistersOfCaller(WithoutSignature(word), 0, 0);
  bool interrupted = false;
  if (const ProbeUndoer undo = g_undo_probes.load()) undo(frame, interrupted);
  return frame.Get(kPc);
}

class LeafCallerSearch {
 public:
  LeafCallerSearch(StackWalker& walker, const CallerHints& hints)
      : walker_(walker),
        hints_(hints),
        depth_(walker.frames().size()),
        leaf_(facts_.FunctionAt(walker.frames().back()).start),
        sp_(walker.last_frame().Get(kSp) +
            RuleFor(walker.frames().back(), true).top_words * kWordBytes) {}

  bool Run() {
    // A wrapper that calls on, as with the critical path, has changed the link register.
    if (hints_.link_register != 0 && SearchFrame()) return true;
    hints_.link_register = 0;
    if (SearchFrame() || SkipUnknownCaller()) return true;
    walker_.WalkOnFrom(depth_, Registers{});
    return false;
  }

 private:
  bool SearchFrame() {
    std::size_t tries = 0;
    Address word = 0;
    for (Address place = sp_; place < sp_ + kLargestCallerFrame; place += kWordBytes) {
      if (tries == kMostReturnAddressesTried || !walker_.Read(place, word)) break;
      const Address return_address = AsReturnAddress(word);
      if (!FindLoadedObject(return_address)) continue;
      ++tries;
      if (TryReturnAddress(place, return_address)) return true;
    }
    return false;
  }

  bool TryReturnAddress(Address place, Address return_address) {
    const std::optional<CallSite> outer_call = CallBefore(return_address);
    if (!outer_call) return false;
    const auto fits = [&](const CallFacts::Call& call) {
      if (hints_.link_register != 0 && call.return_address != hints_.link_register) return false;
      return call.frame ? sp_ + call.frame->return_address_at == place
                        : IsRecord(place - kWordBytes);
    };
    if (hints_.link_register != 0)
      return TryCallers({facts_.FunctionAt(hints_.link_register - 1).start}, place, fits);
    if (outer_call->target) {
      const CallFacts::Reach& reach = facts_.ReachOf(*outer_call->target);
      if (TryCallers(reach.functions, place, fits)) return true;
      if (!reach.is_open) return false;
    }
    // Less vouches for a suspect, so the size of its frame must be right too.
    return TryCallers(SuspectsAbove(place), place, [&](const CallFacts::Call& call) {
      return !call.is_indirect && call.saves_fp && call.frame &&
             sp_ + call.frame->return_address_at == place &&
             OuterTop(place - kWordBytes, return_address) == sp_ + call.frame->top_at;
    });
  }

  // The top of the frame with this record, by where its caller has its own. 0 if unknown.
  Address OuterTop(Address record, Address return_address) {
    const std::optional<CallFacts::Extent> outer = facts_.FrameAt(return_address);
    Address outer_record = 0;
    if (!outer || !walker_.Read(record, outer_record)) return 0;
    return ReturnAddressInRecord(outer_record) - outer->return_address_at;
  }

  std::vector<Address> SuspectsAbove(Address place) {
    std::vector<Address> suspects;
    const auto consider = [&](Address code) {
      const bool is_function = FindLoadedObject(code) && facts_.FunctionAt(code).start == code;
      if (is_function && std::ranges::count(suspects, code) == 0) suspects.push_back(code);
    };
    consider(hints_.thread_function);
    Address word = 0;
    for (Address near = place; near < place + kBytesSearchedForSuspects; near += kWordBytes) {
      if (walker_.Read(near, word)) consider(word);
    }
    return suspects;
  }

  // Holds only if just one of the functions has calls that fit.
  template <typename Fits>
  bool TryCallers(const std::vector<Address>& functions, Address place, Fits fits) {
    std::vector<CallFacts::Call> calls;
    Address caller = 0;
    for (const Address function : functions) {
      for (const CallFacts::Call& call : facts_.CallsOf(leaf_, function)) {
        if (!fits(call)) continue;
        if (std::exchange(caller, function) != function && !calls.empty()) return false;
        calls.push_back(call);
      }
    }
    if (calls.empty()) return false;
    Registers frame;
    frame.Set(kPc, calls.front().return_address);
    frame.Set(kSp, sp_);
    if (calls.front().saves_fp) frame.Set(kFp, place - kWordBytes);
    if (walker_.WalkOnFrom(depth_, frame) != WalkEnd::kRoot) return false;
    // Of several calls, none may be named: each has its own line, and inlined functions.
    if (calls.size() > 1) walker_.ReplaceFrame(depth_, caller);
    return true;
  }

  bool IsRecord(Address place) {
    Address next = 0;
    return walker_.Read(place, next) && next > place && next - place < kLargestCallerFrame;
  }

  // Compilers put the frame record first, unless there are arrays to guard or arguments to pass.
  bool SkipUnknownCaller() {
    Address saved_fp = 0;
    Address word = 0;
    if (depth_ == kMostFrames || !IsRecord(sp_)) return false;
    if (!walker_.Read(sp_, saved_fp) || !walker_.Read(ReturnAddressInRecord(sp_), word))
      return false;
    if (!CallBefore(AsReturnAddress(word))) return false;
    walker_.ReplaceFrame(depth_, kUnknownFrame);
    return walker_.WalkOnFrom(depth_ + 1, Registers::AboveRecord(sp_, saved_fp, word)) ==
           WalkEnd::kRoot;
  }

  StackWalker& walker_;
  CallFacts& facts_ = CallFacts::Current();
  CallerHints hints_;
  std::size_t depth_;
  Address leaf_;
  Address sp_;  // The caller's.
};

}  // namespace

bool WalkOnFromLeaf(StackWalker& walker, const CallerHints& hints) {
  return LeafCallerSearch(walker, hints).Run();
}

}  // namespace sampler::runtime
