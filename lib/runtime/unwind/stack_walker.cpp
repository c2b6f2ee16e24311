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

Registers RegistersOfPlainFrame(Address pc, Address sp, Address fp) {
  Registers registers;
  registers.Set(kPc, pc);
  registers.Set(kSp, sp);
  registers.Set(kFp, fp);
  return registers;
}

}  // namespace

WalkEnd StackWalker::Walk(const Registers& innermost) { return WalkFrom(0, innermost, true); }

WalkEnd StackWalker::WalkOnFrom(std::size_t depth, const Registers& caller) {
  return WalkFrom(depth, caller, false);
}

WalkEnd StackWalker::WalkFrom(std::size_t depth, const Registers& frame, bool interrupted) {
  // Rules track only rsp and rbp. The rare frame that needs another register (the loader's lazy
  // binding needs rbx) costs another walk, which is slow up to twice that frame's depth.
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
    last_step_ = {.frame = frame_,
                  .interrupted = interrupted_,
                  .can_be_redone = !rule.lacks_table() && rule.kind != Rule::kGenerated,
                  .is_untried = (is_new || !interrupted_) && rule.kind == Rule::kFromSp &&
                                rule.top_words == 1};
    if (!StepByRule(rule)) return WalkEnd::kLost;
    came_from_generated_code_ = rule.kind == Rule::kGenerated;
  }
}

bool StackWalker::DoubtsLastStep(Rule next) const {
  if (interrupted_ || next.kind == Rule::kSignalFrame || next.kind == Rule::kBeyondRoot)
    return false;
  return last_step_.is_untried || next.kind == Rule::kUnknown || next.kind == Rule::kGenerated;
}

// The hot loop. It stops, having consumed nothing of it, at the first frame that is not plain.
void StackWalker::ReplaySimpleRules() {
  if (!frame_.Knows(kFp)) return;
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
    if (top <= sp || !readable.Contains(top) || !readable.Contains(saved_fp - kWordBytes)) break;
    frames[depth++] = pc - 1;
    last = {pc, sp, fp};
    pc = *reinterpret_cast<const Address*>(ReturnAddressPlace(top));
    if (rule.saved_fp_words != 0) fp = *reinterpret_cast<const Address*>(saved_fp);
    sp = top;
  }
  if (depth == depth_) return;
  depth_ = depth;
  last_step_ = {.frame = RegistersOfPlainFrame(last[0], last[1], last[2]), .can_be_redone = true};
  came_from_generated_code_ = false;
  frame_ = RegistersOfPlainFrame(pc, sp, fp);
}

bool StackWalker::StepByRule(Rule rule) {
  const Address fp = frame_.Get(kFp);
  switch (rule.kind) {
    case Rule::kFromSp:
    case Rule::kFromFp: {
      if (TracksAllRegisters()) return StepByLibunwind();
      const Address base = rule.kind == Rule::kFromSp ? frame_.Get(kSp) : fp;
      const Address top = base + rule.top_words * kWordBytes;
      return StepToTop(top, rule.saved_fp_words == 0 ? 0 : top - rule.saved_fp_words * kWordBytes);
    }
    case Rule::kRealigned: {
      if (TracksAllRegisters()) return StepByLibunwind();
      Address top = 0;
      return Read(fp - rule.top_words * kWordBytes, top) && StepToTop(top, fp);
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

bool StackWalker::StepToTop(Address top, Address saved_fp_address) {
  Address pc = 0;
  Address fp = frame_.Get(kFp);
  if (top <= frame_.Get(kSp) || !Read(ReturnAddressPlace(top), pc)) return false;
  if (saved_fp_address != 0 && !Read(saved_fp_address, fp)) return false;
  const bool knows_fp = saved_fp_address != 0 || frame_.Knows(kFp);
  frame_.ForgetAll();
  frame_.Set(kPc, pc);
  frame_.Set(kSp, top);
  if (knows_fp) frame_.Set(kFp, fp);
  interrupted_ = false;
  return true;
}

bool StackWalker::StepOutOfSignalFrame() {
  const Address context = frame_.Get(kSp);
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
    if (!CallBefore(step.caller.Get(kPc))) return false;
  }
  if (step.outcome != Step::kStepped) {
    lacked_register_ = !interrupted_;
    return false;
  }
  frame_ = step.caller;
  interrupted_ = false;
  return frame_.Knows(kPc) && frame_.Knows(kSp);
}

bool StackWalker::ReadSafely(Address address, Address& value) {
  return reader_.ReadWord(address, value);
}

}  // namespace sampler::runtime
