#include "runtime/unwind/stack_walker.h"

#include "runtime/arch/machine_code.h"
#include "runtime/unwind/libunwind_adapter.h"
#include "runtime/unwind/rule_cache.h"
#include "runtime/unwind/rule_compiler.h"

namespace sampler::runtime {
namespace {

// A return address outside this range is garbage. Nothing is mapped lower, and a profile can't hold
// a higher number.
constexpr Address kLowestCode = 65536;
constexpr Address kHighestCode = (Address{1} << 53) - 1;

bool CanBeCode(Address address) { return address >= kLowestCode && address <= kHighestCode; }

bool IsInLinkRegister(Rule rule) { return rule.kind == Rule::kFromSp && rule.return_words == 0; }

}  // namespace

WalkEnd StackWalker::Walk(const Registers& innermost) { return WalkFrom(0, innermost, true); }

WalkEnd StackWalker::WalkOnFrom(std::size_t depth, const Registers& caller) {
  return WalkFrom(depth, caller, false);
}

WalkEnd StackWalker::WalkFrom(std::size_t depth, const Registers& frame, bool interrupted) {
  // Rules track only sp and fp. The rare frame that needs another register (as the loader's lazy
  // binding does) costs another walk, which is slow up to twice that frame's depth.
  for (slow_depth_ = 0;; slow_depth_ = 2 * depth_) {
    lacked_register_ = false;
    depth_ = depth;
    frame_ = innermost_ = frame;
    last_step_.can_be_redone = false;
    came_from_generated_code_ = false;
    interrupted_ = interrupted;
    const WalkEnd end = Run();
    if (!lacked_register_ || TracksAllRegisters()) return end;
  }
}

WalkEnd StackWalker::Run() {
  for (;;) {
    if (!interrupted_ && depth_ >= slow_depth_ && !last_step_.is_untried) ReplaySimpleRules();
    if (const ProbeUndoer undo = g_undo_probes.load()) undo(frame_, interrupted_);
    Rule rule = g_rule_cache.Find(LookupAddress());
    const bool is_new = rule.kind == Rule::kUnknown;
    if (is_new && CanBeCode(frame_.Get(kPc))) rule = CompileRule(LookupAddress(), interrupted_);
    if (DoubtsLastStep(rule) && RedoLastStep()) continue;
    if (!CanBeCode(frame_.Get(kPc))) return WalkEnd::kLost;
    if (rule.kind == Rule::kBeyondRoot) return WalkEnd::kRoot;
    if (depth_ == frames_.size()) return WalkEnd::kTooDeep;
    frames_[depth_++] = LookupAddress();
    if (rule.kind == Rule::kRoot) return WalkEnd::kRoot;
    const bool needs_fp = rule.kind == Rule::kFromFp || rule.kind == Rule::kRealigned;
    if (needs_fp && !frame_.Knows(kFp)) return WalkEnd::kNeedsFramePointer;
    if (IsInLinkRegister(rule) && !frame_.Knows(kReturnAddressColumn)) {
      if (interrupted_) return WalkEnd::kNeedsLinkRegister;
      rule = {Rule::kNoTable};  // A caller can't have it there, so its table is an empty one.
    }
    if (frame_.HasLooseSp()) TightenSp(rule);
    last_step_ = {.frame = frame_,
                  .interrupted = interrupted_,
                  .can_be_redone = !rule.lacks_table() && rule.kind != Rule::kGenerated,
                  .is_untried = (is_new || !interrupted_) && rule.has_pushed_nothing()};
    if (!StepByRule(rule)) return WalkEnd::kLost;
    came_from_generated_code_ = rule.kind == Rule::kGenerated;
  }
}

// A function that has saved the frame pointer has nearly always pointed it at that place too.
void StackWalker::TightenSp(Rule rule) {
  if (rule.kind != Rule::kFromSp || rule.saved_fp_words == 0) return;
  const Address fp = frame_.Get(kFp);
  const Address sp = fp - (rule.top_words - rule.saved_fp_words) * kWordBytes;
  Address caller = 0;
  const bool holds = sp >= frame_.Get(kSp) && Read(ReturnAddressInRecord(fp), caller) &&
                     CanBeCode(WithoutSignature(caller));
  if (holds) frame_ = RegistersOfCaller(frame_.Get(kPc), sp, fp);
}

bool StackWalker::DoubtsLastStep(Rule next) const {
  if (interrupted_ || next.kind == Rule::kSignalFrame || next.kind == Rule::kBeyondRoot)
    return false;
  return last_step_.is_untried || next.kind == Rule::kUnknown || next.kind == Rule::kGenerated;
}

// The hot loop. It stops, having consumed nothing of it, at the first frame that is not plain.
void StackWalker::ReplaySimpleRules() {
  if (!frame_.Knows(kFp) || frame_.HasLooseSp()) return;
  Address pc = frame_.Get(kPc);
  Address sp = frame_.Get(kSp);
  Address fp = frame_.Get(kFp);
  const AddressRange readable = readable_;
  const std::span<Address> frames = frames_;
  std::size_t depth = depth_;
  std::array<Address, 3> last{};
  while (depth < frames.size()) {
    const Rule rule = g_rule_cache.Find(pc - 1);
    Address base = sp;
    if (rule.kind != Rule::kFromSp) {
      if (rule.kind != Rule::kFromFp) break;
      base = fp;
    }
    const Address top = base + rule.top_words * kWordBytes;
    const Address saved_fp = top - rule.saved_fp_words * kWordBytes;
    const Address saved_pc = top - rule.return_words * kWordBytes;
    if (top <= sp || !readable.Contains(top) || !readable.Contains(saved_fp)) break;
    if (kHasLinkRegister && rule.return_words == 0) break;
    if (!readable.Contains(saved_pc)) break;
    frames[depth++] = pc - 1;
    last = {pc, sp, fp};
    pc = WithoutSignature(*reinterpret_cast<const Address*>(saved_pc));
    if (rule.saved_fp_words != 0) fp = *reinterpret_cast<const Address*>(saved_fp);
    sp = top;
  }
  if (depth == depth_) return;
  depth_ = depth;
  last_step_ = {.frame = RegistersOfCaller(last[0], last[1], last[2]), .can_be_redone = true};
  came_from_generated_code_ = false;
  frame_ = RegistersOfCaller(pc, sp, fp);
}

bool StackWalker::StepByRule(Rule rule) {
  const Address fp = frame_.Get(kFp);
  switch (rule.kind) {
    case Rule::kFromSp:
    case Rule::kFromFp: {
      if (TracksAllRegisters()) return StepByLibunwind();
      const Address base = rule.kind == Rule::kFromSp ? frame_.Get(kSp) : fp;
      return StepToTop(base + rule.top_words * kWordBytes, rule);
    }
    case Rule::kRealigned: {
      if (TracksAllRegisters()) return StepByLibunwind();
      Address top = 0;
      if (!Read(fp - rule.top_words * kWordBytes, top) || top <= fp) return false;
      rule.saved_fp_words = (top - fp) / kWordBytes;
      return StepToTop(top, rule);
    }
    case Rule::kSignalFrame:
      return StepOutOfSignalFrame();
    case Rule::kComplex:
      return StepByLibunwind();
    case Rule::kNoTable:
      return StepWithoutTable();
    case Rule::kInferred:
    case Rule::kInferredLoad:
      return StepByInferredRule(rule);
    case Rule::kOpaque:
      return StepByGuess();
    case Rule::kGenerated:
      return StepOutOfGeneratedCode();
    default:
      return false;
  }
}

std::optional<Address> StackWalker::ReturnAddressBelow(Address top, Rule rule) {
  Address pc = frame_.Get(kReturnAddressColumn);
  // Interrupted code may just have popped it into the red zone, as a probe's gate does.
  const Address lowest_place = frame_.Get(kSp) - (interrupted_ ? kRedZoneBytes : 0);
  const Address place = top - rule.return_words * kWordBytes;
  const bool is_known = rule.return_words == 0 ? frame_.Knows(kReturnAddressColumn)
                                               : place >= lowest_place && Read(place, pc);
  if (!is_known || top < frame_.Get(kSp)) return std::nullopt;
  return WithoutSignature(pc);
}

bool StackWalker::StepToTop(Address top, Rule rule) {
  const std::optional<Address> pc = ReturnAddressBelow(top, rule);
  Address fp = frame_.Get(kFp);
  const bool restores_fp = rule.saved_fp_words != 0;
  if (!pc || (restores_fp && !Read(top - rule.saved_fp_words * kWordBytes, fp))) return false;
  const bool knows_fp = restores_fp || frame_.Knows(kFp);
  frame_.ForgetAll();
  frame_.Set(kPc, *pc);
  frame_.Set(kSp, top);
  if (knows_fp) frame_.Set(kFp, fp);
  interrupted_ = false;
  return true;
}

bool StackWalker::StepOutOfSignalFrame() {
  const Address context = frame_.Get(kSp) + kContextInSignalFrame;
  frame_.ForgetAll();
  for (unsigned name = 0; name < kRegisterCount; ++name) {
    Address value = 0;
    if (!Read(context + OffsetInContext(Register{name}), value)) return false;
    frame_.Set(Register{name}, value);
  }
  innermost_ = frame_;
  interrupted_ = true;
  return true;
}

bool StackWalker::StepByLibunwind() {
  const UnwinderLock lock;
  if (!lock.held()) return false;
  Registers frame = frame_;
  frame.Set(kPc, LookupAddress());
  Step step = StepWithLibunwind(lock, frame);
  if (step.outcome == Step::kFailed && TracksAllRegisters()) {
    frame.FillGapsFrom(innermost_);
    step = StepWithLibunwind(lock, frame);
    if (!CallBefore(WithoutSignature(step.caller.Get(kPc)))) return false;
  }
  if (step.outcome != Step::kStepped) {
    lacked_register_ = !interrupted_;
    return false;
  }
  frame_ = step.caller;
  if (frame_.Knows(kPc)) frame_.Set(kPc, WithoutSignature(frame_.Get(kPc)));
  interrupted_ = false;
  return frame_.Knows(kPc) && frame_.Knows(kSp);
}

bool StackWalker::ReadSafely(Address address, Address& value) {
  return reader_.ReadWord(address, value);
}

}  // namespace sampler::runtime
