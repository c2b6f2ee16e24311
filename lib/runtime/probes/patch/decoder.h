// Decodes instructions, as far as moving them needs. On x86-64 Zydis does the work; it is loaded
// privately, so a host without probes never has it.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// Where execution goes after an instruction.
enum class Flow : std::uint8_t {
  kNext,
  kFiller,  // A nop or a trap, as between functions.
  kStop,    // A return, or a trap that ends a path.
  kJump,
  kConditionalJump,
  kIndirectJump,
  kCall,
  kIndirectCall,
};

// A word that is read from the stack into a register.
struct StackLoad {
  bool from_frame_pointer = false;
  std::int32_t offset = 0;
};

struct Instruction {
  Address address = 0;
  Address target = 0;   // Of a direct jump or call.
  Address operand = 0;  // The address that a relative or indexed absolute operand names.
  std::uint8_t length = 0;
  Flow flow = Flow::kNext;
  bool movable = true;
  bool pops = false;
  bool jumps_through_pointer =
      false;  // As a PLT stub does. Other indirect jumps may be a switch's.

  // Of x86-64 alone.
  std::uint8_t condition = 0;            // Of a conditional jump.
  std::uint8_t modrm_at = 0;             // Offsets into the instruction;
  std::uint8_t relative_operand_at = 0;  // 0 if it has no such part.
  bool sets_frame_pointer = false;
  std::int32_t stack_growth = 0;  // Bytes, if it is a push, a pop or plain arithmetic.
  std::optional<StackLoad> stack_load;

  Address end() const { return address + length; }
  bool calls() const { return flow == Flow::kCall || flow == Flow::kIndirectCall; }
  bool falls_through() const {
    return flow != Flow::kStop && flow != Flow::kJump && flow != Flow::kIndirectJump;
  }
};

// Loads Zydis, and returns null or else the loader's message. Call it on a host thread.
const char* LoadDecoder();

// The instruction at `address`, unless it is invalid or reaches past `limit`.
std::optional<Instruction> Decode(Address address, Address limit);

}  // namespace sampler::runtime
