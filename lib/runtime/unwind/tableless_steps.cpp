// StackWalker's steps out of code whose unwind table is absent or wrong: assembly, stubs, start-up
// code and generated code. A wrong step would invent or skip callers, so the word that it takes
// for the return address must follow a call.
#include "runtime/arch/machine_code.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/unwind/inferred_rule.h"
#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {
namespace {

// Generated code may change, so nothing is remembered of it, and each look must be brief.
constexpr CodeFollower::Limits kGeneratedLeaf{.instructions = 256, .passes_calls = false};
constexpr CodeFollower::Limits kGeneratedTrampoline{.instructions = 4, .passes_calls = false};

constexpr std::size_t kLargestSearchedFrame = 16 * 1024;
constexpr int kMostEntriesTried = 16;

// Whether the call before `return_address` can have entered the table-less code at `pc`.
bool CouldHaveCalled(Address return_address, Address pc) {
  const std::optional<CallSite> call = CallBefore(return_address);
  if (!call || !call->target) return call.has_value();
  const bool through_plt = FindLoadedObject(*call->target) != FindLoadedObject(pc);
  return through_plt || RuleFor(*call->target, true).lacks_table() ||
         IsJumpThroughTable(*call->target);
}

// Whether the call lies outside the table-less function that `pc` is in.
bool IsCallFromElsewhere(Address return_address, Address pc) {
  const std::optional<CallSite> call = CallBefore(return_address);
  if (!call) return false;
  if (!RuleFor(return_address - 1, false).lacks_table()) return true;
  return call->target && *call->target <= pc &&
         !AddressRange{*call->target, pc + 1}.Contains(return_address);
}

}  // namespace

bool StackWalker::StepWithoutTable() {
  if (frame_.HasLooseSp()) return StepByGuess();
  std::optional<Rule> rule = InferFromReturns({kLongestInference}, true);
  if (!rule) rule = InferFromEntry();
  if (!rule) rule = InferFromReturns({kLongestInference}, false);
  // With more registers known, another walk may do better.
  const bool may_do_better = !innermost_.Knows(kFp) || (lacked_register_ && !TracksAllRegisters());
  if (rule || !may_do_better) ReplaceRule(LookupAddress(), rule.value_or(Rule{Rule::kOpaque}));
  return rule ? StepByInferredRule(*rule) : StepByGuess();
}

bool StackWalker::StepOutOfGeneratedCode() {
  // Only a leaf, or a trampoline to native code, may lack the frame pointer that JIT compilers
  // chain.
  if (interrupted_ || !came_from_generated_code_) {
    const auto rule = InferFromReturns(interrupted_ ? kGeneratedLeaf : kGeneratedTrampoline, true);
    if (rule) return StepByInferredRule(*rule);
  }
  return StepByFrameRecord();
}

bool StackWalker::StepByFrameRecord() {
  const Address fp = frame_.Get(kFp);
  Address saved_fp = 0;
  Address caller = 0;
  if (!frame_.Knows(kFp) || fp % kWordBytes != 0 || EndOfRecord(fp) <= frame_.Get(kSp))
    return false;
  if (!Read(fp, saved_fp) || !Read(ReturnAddressInRecord(fp), caller)) return false;
  frame_ = Registers::AboveRecord(fp, saved_fp, caller);
  interrupted_ = false;
  return true;
}

// The last step went by a table, and led to what may be no return address.
bool StackWalker::RedoLastStep() {
  if (!std::exchange(last_step_.can_be_redone, false)) return false;
  // A caller seldom has nothing pushed, and its empty table may lead to a stale return address.
  const bool is_odd_caller = last_step_.is_untried && !last_step_.interrupted;
  const bool follows_call = CallBefore(frame_.Get(kPc)).has_value();
  if (follows_call && !is_odd_caller) return false;
  const Registers doubted = std::exchange(frame_, last_step_.frame);
  interrupted_ = last_step_.interrupted;
  if (const std::optional<Rule> rule = InferFromReturns({kLongestInference}, follows_call)) {
    ReplaceRule(LookupAddress(), *rule);
    if (StepByInferredRule(*rule)) return true;
  }
  frame_ = doubted;
  interrupted_ = false;
  return false;
}

bool StackWalker::StepByInferredRule(Rule rule) {
  const std::optional<Address> top = frame_.HasLooseSp() ? std::nullopt : TopBy(rule);
  if (!top) return StepByGuess();
  return StepToTop(*top, rule);
}

// Either nothing is pushed yet, or there is a frame pointer.
bool StackWalker::StepByGuess() {
  const Address pc = LookupAddress();
  const Address top_at_entry = frame_.Get(kSp) + kBytesPushedByCall;
  const Address at_entry = interrupted_ ? ReturnAddressBelow(top_at_entry, {}).value_or(0) : 0;
  // A link register still holds the return address of the function's own last call.
  const bool may_be_stale = kHasLinkRegister && !IsCallFromElsewhere(at_entry, pc);
  if (interrupted_ && !may_be_stale && CouldHaveCalled(at_entry, pc))
    return StepToTop(top_at_entry, {});
  Address caller = 0;
  return frame_.Knows(kFp) && Read(ReturnAddressInRecord(frame_.Get(kFp)), caller) &&
         CouldHaveCalled(WithoutSignature(caller), pc) && StepByFrameRecord();
}

std::optional<Address> StackWalker::TopBy(Rule rule) {
  const Expression expression = TopOf(rule);
  const Register base{expression.base};
  const bool is_guess = !frame_.Knows(base);
  Address top = (is_guess ? innermost_ : frame_).Get(base) + expression.offsets[0];
  if (expression.loads != 0 && !Read(top, top)) return std::nullopt;
  top += expression.offsets[1];
  const std::optional<Address> caller = ReturnAddressBelow(top, rule);
  const bool holds = caller && (!is_guess || CallBefore(*caller));
  lacked_register_ |= is_guess && !holds;
  if (!holds) return std::nullopt;
  return top;
}

[[gnu::noinline]] std::optional<Rule> StackWalker::InferFromReturns(CodeFollower::Limits limits,
                                                                    bool must_be_sure) {
  std::optional<Rule> likely;
  CodeFollower follower(code_, frame_.Get(kPc), limits);
  while (const std::optional<FrameLayout> layout = follower.NextReturn()) {
    if (!layout->is_sure && (must_be_sure || likely)) continue;
    const std::optional<Rule> rule = RuleOf(*layout);
    const std::optional<Address> top = rule ? TopBy(*rule) : std::nullopt;
    if (!top) continue;
    const Address caller = ReturnAddressBelow(*top, *rule).value_or(0);
    if (layout->is_sure && CallBefore(caller)) return rule;
    if (CouldHaveCalled(caller, LookupAddress()) && !must_be_sure) likely = rule;
  }
  return likely;
}

// For a function that never returns. The stack shows its entry: as the target of a call, or as the
// pointer that libc keeps to `main` or to a thread's function.
[[gnu::noinline]] std::optional<Rule> StackWalker::InferFromEntry() {
  const Address sp = frame_.Get(kSp);
  const std::optional<LoadedObject> object = FindLoadedObject(LookupAddress());
  int tries = 0;
  Address word = 0;
  for (Address place = sp; object && place < sp + kLargestSearchedFrame; place += kWordBytes) {
    if (!Read(place, word)) break;
    word = WithoutSignature(word);
    if (!object->range.Contains(word)) continue;
    const std::optional<CallSite> call = CallBefore(word);
    if (call && !call->target) continue;
    if (++tries > kMostEntriesTried) break;
    const Address entry = call ? *call->target : word;
    const auto layout = CodeFollower(code_, entry, {kLongestInference}).FrameAt(frame_.Get(kPc));
    const std::optional<Rule> rule = layout ? RuleOf(*layout) : std::nullopt;
    if (!rule) continue;
    const Address caller = ReturnAddressBelow(sp + layout->top.offsets[0], *rule).value_or(0);
    const std::optional<CallSite> own_call = CallBefore(caller);
    if (own_call && own_call->target.value_or(entry) == entry) return rule;
  }
  return std::nullopt;
}

}  // namespace sampler::runtime
