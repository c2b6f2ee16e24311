// Walks a stack by replaying cached rules. It trusts nothing that it finds there.
//
//   StackWalker walker(frames, readable_stack);
//   const bool complete = walker.Walk(RegistersOf(context)) == WalkEnd::kRoot;
//
// Frames come innermost first. A caller's is its return address less one, so that every frame lies
// inside the instruction being executed. The caller must have all signals blocked.
#pragma once

#include <atomic>
#include <span>

#include "runtime/arch/code_follower.h"
#include "runtime/arch/registers.h"
#include "runtime/sys/annotations.h"
#include "runtime/unwind/rule.h"
#include "runtime/unwind/rule_cache.h"
#include "runtime/unwind/rule_compiler.h"

namespace sampler::runtime {

inline constexpr std::size_t kMostFrames = 2048;

// Stands for a caller whose own callers are known, though it is not.
inline constexpr Address kUnknownFrame = 1;

enum class WalkEnd {
  kRoot,
  kTooDeep,
  kLost,
  // The last frame can't be left without that register, which is unknown.
  kNeedsFramePointer,
  kNeedsLinkRegister,
};

// Set once there are probes. Turns a frame in their code into the host's frame that it stands for.
using ProbeUndoer = void (*)(Registers& frame, bool& interrupted);
inline constinit std::atomic<ProbeUndoer> g_undo_probes{nullptr};

inline Rule RuleFor(Address address, bool is_instruction) {
  const Rule cached = g_rule_cache.Find(address);
  return cached.kind != Rule::kUnknown ? cached : CompileRule(address, is_instruction);
}

class StackWalker {
 public:
  // Memory in `readable` is read directly, and all else by system call.
  StackWalker(std::span<Address> frames, AddressRange readable)
      : frames_(frames), readable_(readable) {}

  SAMPLER_SIGNAL_SAFE WalkEnd Walk(const Registers& innermost);

  // Keeps the first `depth` frames and goes on from a frame whose kPc is a return address.
  SAMPLER_SIGNAL_SAFE WalkEnd WalkOnFrom(std::size_t depth, const Registers& caller);

  void ReplaceFrame(std::size_t index, Address frame) { frames_[index] = frame; }

  std::span<const Address> frames() const { return frames_.first(depth_); }

  // The last frame's registers, as far as they are known.
  const Registers& last_frame() const { return frame_; }

  bool Read(Address address, Address& value) {
    if (!readable_.Contains(address)) return ReadSafely(address, value);
    value = *reinterpret_cast<const Address*>(address);
    return true;
  }

 private:
  static constexpr std::size_t kStackBlockBytes = 1024;

  struct StepStart {
    Registers frame;
    bool interrupted = false;
    bool can_be_redone = false;  // It went by a table.
    bool is_untried = false;     // By a rule as an empty table gives, new or in a caller.
  };

  SAMPLER_SIGNAL_SAFE bool ReadSafely(Address address, Address& value);
  SAMPLER_SIGNAL_SAFE WalkEnd WalkFrom(std::size_t depth, const Registers& frame, bool interrupted);
  SAMPLER_SIGNAL_SAFE WalkEnd Run();
  SAMPLER_SIGNAL_SAFE bool DoubtsLastStep(Rule next) const;
  SAMPLER_SIGNAL_SAFE void ReplaySimpleRules();
  SAMPLER_SIGNAL_SAFE bool StepByRule(Rule rule);
  SAMPLER_SIGNAL_SAFE bool StepOutOfSignalFrame();
  SAMPLER_SIGNAL_SAFE bool StepByLibunwind();
  SAMPLER_SIGNAL_SAFE bool StepToTop(Address top, Rule rule);
  SAMPLER_SIGNAL_SAFE std::optional<Address> ReturnAddressBelow(Address top, Rule rule);
  SAMPLER_SIGNAL_SAFE void TightenSp(Rule rule);

  // In tableless_steps.cpp.
  SAMPLER_SIGNAL_SAFE bool StepWithoutTable();
  SAMPLER_SIGNAL_SAFE bool StepOutOfGeneratedCode();
  SAMPLER_SIGNAL_SAFE bool StepByInferredRule(Rule rule);
  SAMPLER_SIGNAL_SAFE bool StepByGuess();
  SAMPLER_SIGNAL_SAFE bool StepByFrameRecord();
  SAMPLER_SIGNAL_SAFE bool RedoLastStep();
  SAMPLER_SIGNAL_SAFE std::optional<Rule> InferFromReturns(CodeFollower::Limits limits,
                                                           bool must_be_sure);
  SAMPLER_SIGNAL_SAFE std::optional<Rule> InferFromEntry();
  SAMPLER_SIGNAL_SAFE std::optional<Address> TopBy(Rule rule);

  bool TracksAllRegisters() const { return depth_ <= slow_depth_; }
  Address LookupAddress() const { return frame_.Get(kPc) - (interrupted_ ? 0 : 1); }

  std::span<Address> frames_;
  std::size_t depth_ = 0;
  AddressRange readable_;
  Registers frame_;
  Registers innermost_;      // Assembly that calls assembly may count on any of these to be kept.
  bool interrupted_ = true;  // kPc is where a signal struck, not a return address.
  std::size_t slow_depth_ = 0;  // libunwind takes the steps up to here.
  StepStart last_step_;
  bool lacked_register_ = false;
  bool came_from_generated_code_ = false;
  CachedReader<kStackBlockBytes, 1> reader_;
  CodeReader code_;
};

}  // namespace sampler::runtime
