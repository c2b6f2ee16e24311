#include "runtime/probes/patch/return_address_use.h"

#include "runtime/arch/registers.h"
#include "runtime/probes/patch/decoder.h"
#include "runtime/unwind/rule_compiler.h"

namespace sampler::runtime {
namespace {

// By the unwind table.
bool LoadsReturnAddress(const Instruction& instruction) {
  const Rule rule = CompileRule(instruction.address);
  const StackLoad& load = *instruction.stack_load;
  if (rule.kind == Rule::kRealigned) return load.from_frame_pointer;  // A copy of it.
  const Rule::Kind base = load.from_frame_pointer ? Rule::kFromFp : Rule::kFromSp;
  if (rule.lacks_table()) return true;
  return rule.kind == base && load.offset + kWordBytes == rule.top_words * kWordBytes;
}

}  // namespace

// Asking the table about every load would be slow, so we follow the stack pointer to pick some.
bool ReadsOwnReturnAddress(AddressRange function) {
  bool has_frame_pointer = false;
  std::int64_t depth = 0;
  std::int64_t depth_in_body = 0;
  for (Address address = function.start; address < function.end;) {
    const std::optional<Instruction> instruction = Decode(address, function.end);
    if (!instruction) return false;
    address = instruction->end();
    if (const std::optional<StackLoad>& load = instruction->stack_load) {
      const std::int64_t slot = load->from_frame_pointer ? std::int64_t{kWordBytes} : depth;
      const bool is_possible = has_frame_pointer || !load->from_frame_pointer;
      if (is_possible && load->offset == slot && LoadsReturnAddress(*instruction)) return true;
    }
    has_frame_pointer = has_frame_pointer || instruction->sets_frame_pointer;
    depth += instruction->stack_growth;
    if (instruction->flow == Flow::kConditionalJump) depth_in_body = depth;
    if (!instruction->falls_through()) depth = depth_in_body;
  }
  return false;
}

}  // namespace sampler::runtime
