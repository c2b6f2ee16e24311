// Works out a frame from its function's instructions, for code without true unwind tables.
//
// It follows the code to a return, and keeps each register as an expression over the registers at
// the start. Only moves, pushes, pops and constant sums are followed: a correct function restores
// its stack pointer and frame pointer by nothing else. All of this is signal-safe.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <span>

#include "runtime/arch/registers.h"

namespace sampler::runtime {

// base + offsets[0]; each load replaces that with the word at it, plus the next offset.
struct Expression {
  static constexpr std::uint8_t kUnknown = UINT8_MAX;

  std::uint8_t base = kUnknown;  // A Register, or above those a realigned stack pointer.
  std::uint8_t loads = 0;
  std::array<std::int32_t, 3> offsets{};

  Expression Plus(std::int64_t bytes) const;
  Expression Loaded() const;
  std::optional<std::int64_t> DistanceFrom(const Expression& other) const;
  bool operator==(const Expression&) const = default;
};

struct FrameLayout {
  Expression top;
  std::int64_t saved_fp_bytes = 0;  // Below the top; 0 if the frame pointer is untouched.
  std::int64_t return_bytes = kBytesPushedByCall;  // Likewise; 0 if it is in the link register.
  // False after a guess at where a jump leads, or a call that may never return.
  bool is_sure = true;
};

// Reads code a block at a time.
class CodeReader {
 public:
  // At least a whole instruction, if there is one.
  SAMPLER_SIGNAL_SAFE std::span<const std::uint8_t> At(Address address);

 private:
  AddressRange range_;
  std::array<std::uint8_t, 512> bytes_;
};

class CodeFollower {
 public:
  struct Limits {
    int instructions = 0;
    bool passes_calls = true;
  };

  SAMPLER_SIGNAL_SAFE CodeFollower(CodeReader& code, Address start, Limits limits);

  // What the next path to a return says of the frame at the start.
  SAMPLER_SIGNAL_SAFE std::optional<FrameLayout> NextReturn();

  // If the start is a function's entry: its frame at `goal`.
  SAMPLER_SIGNAL_SAFE std::optional<FrameLayout> FrameAt(Address goal);

 private:
  enum class Outcome { kGoesOn, kReturns, kEnds };

  struct Path {
    Address pc = 0;
    std::array<Expression, kPc> registers;
    std::size_t stores = 0;
    Expression sp_at_call;
    bool is_sure = true;
  };
  struct Store {
    Expression place;
    Expression value;
  };

  // Each CPU has its own of these two.
  struct Interpreter;
  Outcome Step();

  bool TakeOtherPath();
  Outcome Branch(Address target, bool is_conditional);
  void Compute(Register name, std::optional<std::int64_t> addend);
  Expression Load(const Expression& place) const;
  void Save(const Expression& place, const Expression& value);
  std::optional<std::int64_t> BytesToSaved(Register name, const Expression& top) const;
  std::optional<FrameLayout> LayoutAtReturn() const;

  CodeReader& code_;
  Limits limits_;
  Path path_;
  bool path_has_ended_ = false;
  std::array<Path, 12> other_paths_;  // A ring: the oldest get lost.
  std::size_t newest_other_ = 0;
  std::size_t other_count_ = 0;
  std::array<Store, 24> stores_;
  std::bitset<8192> branches_seen_;  // By a hash of the address.
  std::uint8_t next_base_ = kRegisterCount;
};

}  // namespace sampler::runtime
