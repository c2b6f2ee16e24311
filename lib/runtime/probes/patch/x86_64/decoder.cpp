#include "runtime/probes/patch/decoder.h"

#ifdef SAMPLER_ZYDIS_SONAME

#include <Zydis/Decoder.h>
#include <dlfcn.h>

namespace sampler::runtime {
namespace {

ZydisDecoder zydis_decoder;
decltype(&ZydisDecoderDecodeInstruction) zydis_decode = nullptr;

constexpr std::uint8_t kStackPointerNumber = 4;
constexpr std::uint8_t kSibFollows = 4;
constexpr std::uint8_t kNoBaseRegister = 5;
constexpr std::uint8_t kRegisterOperand = 3;
constexpr std::uint8_t kConditionBits = 0x0f;
constexpr std::uint8_t kOpcodeRowBits = 0xf0;
constexpr std::uint8_t kShortConditionalRow = 0x70;
constexpr std::uint8_t kNearConditionalRow = 0x80;

Flow FlowOf(const ZydisDecodedInstruction& decoded) {
  const bool direct = decoded.raw.imm[0].is_relative != 0;
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_INT3:
      return Flow::kFiller;
    case ZYDIS_MNEMONIC_RET:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
      return Flow::kStop;
    case ZYDIS_MNEMONIC_JMP:
      return direct ? Flow::kJump : Flow::kIndirectJump;
    case ZYDIS_MNEMONIC_CALL:
      return direct ? Flow::kCall : Flow::kIndirectCall;
    default:
      return direct ? Flow::kConditionalJump : Flow::kNext;
  }
}

bool UsesStackPointer(const ZydisDecodedInstruction& decoded) {
  const auto& raw = decoded.raw;
  if (raw.rex.B != 0 || raw.modrm.rm != kStackPointerNumber) return false;
  return raw.modrm.mod == kRegisterOperand || raw.sib.base == kStackPointerNumber;
}

bool IsMovable(const ZydisDecodedInstruction& decoded, Flow flow) {
  // A debugger's breakpoint must stay where the debugger put it.
  if (decoded.mnemonic == ZYDIS_MNEMONIC_INT3) return false;
  // A moved call pushes its return address before it reads its operand.
  if (flow == Flow::kIndirectCall) return !UsesStackPointer(decoded);
  if (flow != Flow::kConditionalJump) return true;
  // jrcxz, loop and xbegin have no form that reaches far.
  const int row = decoded.opcode & kOpcodeRowBits;
  return row == kShortConditionalRow || row == kNearConditionalRow;
}

void FindOperand(const ZydisDecodedInstruction& decoded, Instruction& instruction) {
  const auto& raw = decoded.raw;
  if ((decoded.attributes & ZYDIS_ATTRIB_HAS_MODRM) == 0) return;
  instruction.modrm_at = raw.modrm.offset;
  if (raw.modrm.mod != 0) return;
  if (raw.modrm.rm == kNoBaseRegister) {
    instruction.relative_operand_at = raw.disp.offset;
    instruction.operand = instruction.end() + raw.disp.value;
  } else if (raw.modrm.rm == kSibFollows && raw.sib.base == kNoBaseRegister) {
    instruction.operand = raw.disp.value;
  }
}

void FindStackUse(const ZydisDecodedInstruction& decoded, Instruction& instruction) {
  constexpr std::uint8_t kLoadOpcode = 0x8b;
  constexpr std::uint8_t kFramePointerNumber = 5;
  constexpr std::int32_t kPushBytes = 8;
  const auto& raw = decoded.raw;
  if (decoded.mnemonic == ZYDIS_MNEMONIC_PUSH) instruction.stack_growth = kPushBytes;
  if (decoded.mnemonic == ZYDIS_MNEMONIC_POP) instruction.stack_growth = -kPushBytes;
  if (raw.rex.W == 0 || raw.rex.B != 0 || raw.rex.X != 0) return;

  const bool is_move = decoded.mnemonic == ZYDIS_MNEMONIC_MOV;
  if (raw.modrm.mod == kRegisterOperand) {
    instruction.sets_frame_pointer =
        is_move && raw.modrm.rm == kFramePointerNumber && raw.modrm.reg == kStackPointerNumber;
    if (raw.modrm.rm != kStackPointerNumber) return;
    const auto bytes = static_cast<std::int32_t>(raw.imm[0].value.s);
    if (decoded.mnemonic == ZYDIS_MNEMONIC_SUB) instruction.stack_growth = bytes;
    if (decoded.mnemonic == ZYDIS_MNEMONIC_ADD) instruction.stack_growth = -bytes;
  } else if (is_move && decoded.opcode == kLoadOpcode) {
    const bool from_frame_pointer = raw.modrm.rm == kFramePointerNumber && raw.modrm.mod != 0;
    const bool has_no_index = raw.sib.index == kStackPointerNumber;
    if (from_frame_pointer || (UsesStackPointer(decoded) && has_no_index)) {
      instruction.stack_load = {from_frame_pointer, static_cast<std::int32_t>(raw.disp.value)};
    }
  }
}

}  // namespace

const char* LoadDecoder() {
  void* library = dlopen(SAMPLER_ZYDIS_SONAME, RTLD_LOCAL | RTLD_NOW);
  if (library == nullptr) return dlerror();
  const auto initialize =
      reinterpret_cast<decltype(&ZydisDecoderInit)>(dlsym(library, "ZydisDecoderInit"));
  zydis_decode =
      reinterpret_cast<decltype(zydis_decode)>(dlsym(library, "ZydisDecoderDecodeInstruction"));
  if (initialize == nullptr || zydis_decode == nullptr) return dlerror();
  initialize(&zydis_decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  return nullptr;
}

std::optional<Instruction> Decode(Address address, Address limit) {
  ZydisDecodedInstruction decoded;
  const auto* bytes = reinterpret_cast<const void*>(address);
  if (address >= limit ||
      !ZYAN_SUCCESS(zydis_decode(&zydis_decoder, nullptr, bytes, limit - address, &decoded))) {
    return std::nullopt;
  }
  Instruction instruction{.address = address, .length = decoded.length, .flow = FlowOf(decoded)};
  instruction.movable = IsMovable(decoded, instruction.flow);
  instruction.pops =
      decoded.mnemonic == ZYDIS_MNEMONIC_POP || decoded.mnemonic == ZYDIS_MNEMONIC_LEAVE;
  instruction.condition = decoded.opcode & kConditionBits;
  if (decoded.raw.imm[0].is_relative != 0) {
    instruction.target = instruction.end() + decoded.raw.imm[0].value.s;
  }
  FindOperand(decoded, instruction);
  FindStackUse(decoded, instruction);
  instruction.jumps_through_pointer =
      instruction.flow == Flow::kIndirectJump && instruction.relative_operand_at != 0;
  return instruction;
}

}  // namespace sampler::runtime

#else  // Some releases have no package of Zydis.

namespace sampler::runtime {

const char* LoadDecoder() { return "Sampler was built without it"; }

std::optional<Instruction> Decode(Address /*address*/, Address /*limit*/) { return std::nullopt; }

}  // namespace sampler::runtime

#endif
