#include "runtime/arch/machine_code.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "runtime/arch/x86_64/raw_instruction.h"

namespace sampler::runtime {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kEndBranch = "\xf3\x0f\x1e\xfa";
constexpr std::string_view kBoundPrefix = "\xf2";
constexpr std::string_view kJumpThroughGot = "\xff\x25";
constexpr std::string_view kPushRbp = "\x55";
constexpr std::string_view kMoveRspToRbp = "\x48\x89\xe5";
constexpr std::string_view kSubtractByteFromRsp = "\x48\x83\xec";
constexpr std::string_view kSubtractWordFromRsp = "\x48\x81\xec";
constexpr std::string_view kAddMinus128ToRsp = "\x48\x83\xc4\x80";
constexpr std::string_view kAlignRsp = "\x48\x83\xe4";
constexpr std::string_view kSyscallInstruction = "\x0f\x05";
constexpr std::array kPushesOfSavedRegisters = {"\x53"sv,     "\x41\x54"sv, "\x41\x55"sv,
                                                "\x41\x56"sv, "\x41\x57"sv, "\x50"sv};
constexpr char kCallRelative = '\xe8';
constexpr char kJumpRelative = '\xe9';
constexpr char kJumpShort = '\xeb';
constexpr char kCallOrJumpIndirect = '\xff';
constexpr char kPushByte = '\x6a';
constexpr char kMoveToEax = '\xb8';
constexpr std::size_t kRelativeBranchBytes = 5;
constexpr std::size_t kLongestCallBytes = 7;

std::int32_t Int32At(std::string_view code, std::size_t position) {
  std::int32_t value = 0;
  std::memcpy(&value, code.data() + position, sizeof value);
  return value;
}

bool Consume(std::string_view& code, std::string_view instruction) {
  if (!code.starts_with(instruction)) return false;
  code.remove_prefix(instruction.size());
  return true;
}

std::string ReadCode(Address start, std::size_t bytes) {
  std::string code(bytes, '\0');
  code.resize(SafeCopy(code.data(), start, bytes));
  return code;
}

struct ModRm {
  explicit ModRm(char byte)
      : mode(static_cast<unsigned char>(byte) >> 6U),
        reg(static_cast<unsigned char>(byte) >> 3U & 7U),
        base(static_cast<unsigned char>(byte) & 7U) {}

  static constexpr unsigned kRegisterMode = 3;
  static constexpr unsigned kRspOrSib = 4;
  static constexpr unsigned kNoBase = 5;
  unsigned mode, reg, base;
};

// Whether `code` is exactly one `call r/m64`.
bool IsIndirectCall(std::string_view code) {
  constexpr unsigned kCallExtension = 2;
  const ModRm operand(code[1]);
  if (code[0] != kCallOrJumpIndirect || operand.reg != kCallExtension) return false;
  const bool has_sib = operand.mode != ModRm::kRegisterMode && operand.base == ModRm::kRspOrSib;
  if (has_sib && code.size() == 2) return false;
  const unsigned base = has_sib ? ModRm(code[2]).base : operand.base;
  std::size_t length = has_sib ? 3 : 2;
  if (operand.mode == 1) length += 1;
  if (operand.mode == 2 || (operand.mode == 0 && base == ModRm::kNoBase)) length += 4;
  return length == code.size();
}

// Looks for `sub %reg,%rsp`, `mov %reg,%rsp` and `and $n,%rsp`. A false find only costs caution.
bool MovesStackPointerFreely(std::string_view code) {
  for (std::size_t i = 0; i + 2 < code.size(); ++i) {
    const bool is_wide = code[i] == '\x48' || code[i] == '\x4c';
    const bool subtracts_or_moves = code[i + 1] == '\x29' || code[i + 1] == '\x89';
    const ModRm operand(code[i + 2]);
    const bool into_rsp = operand.mode == ModRm::kRegisterMode && operand.base == ModRm::kRspOrSib;
    if (is_wide && subtracts_or_moves && into_rsp) return true;
  }
  return code.find(kAlignRsp) != std::string_view::npos;
}

std::size_t ConsumePushes(std::string_view& code) {
  std::size_t bytes = 0;
  while (std::any_of(kPushesOfSavedRegisters.begin(), kPushesOfSavedRegisters.end(),
                     [&](std::string_view push) { return Consume(code, push); })) {
    bytes += kWordBytes;
  }
  return bytes;
}

std::optional<std::size_t> ConsumeStackReservation(std::string_view& code) {
  if (Consume(code, kAddMinus128ToRsp)) return kRedZoneBytes;
  if (code.size() < kSubtractWordFromRsp.size() + sizeof(std::int32_t)) return std::nullopt;
  if (Consume(code, kSubtractByteFromRsp)) return static_cast<unsigned char>(code[0]);
  if (Consume(code, kSubtractWordFromRsp)) return std::max(Int32At(code, 0), 0);
  return std::nullopt;
}

}  // namespace

std::optional<CallSite> CallBefore(Address return_address) {
  const auto bytes =
      SafeRead<std::array<char, kLongestCallBytes>>(return_address - kLongestCallBytes);
  if (!bytes) return std::nullopt;
  const auto last = [&](std::size_t count) {
    return std::string_view(bytes->data() + bytes->size() - count, count);
  };
  if (const std::string_view call = last(kRelativeBranchBytes); call[0] == kCallRelative) {
    return CallSite{return_address + Int32At(call, 1)};
  }
  for (std::size_t length = 2; length <= kLongestCallBytes; ++length) {
    if (IsIndirectCall(last(length))) return CallSite{};
  }
  return std::nullopt;
}

bool IsJumpThroughTable(Address code) {
  using Bytes = std::array<char, kEndBranch.size() + kBoundPrefix.size() + kJumpThroughGot.size()>;
  const Bytes bytes = SafeRead<Bytes>(code).value_or(Bytes{});
  std::string_view rest(bytes.data(), bytes.size());
  Consume(rest, kEndBranch);
  Consume(rest, kBoundPrefix);
  return rest.starts_with(kJumpThroughGot);
}

bool LeadsTo(Address target, Address function) {
  if (target == function) return true;
  constexpr std::size_t kBytesSearchedForTailCall = 256;
  const std::string bytes = ReadCode(target, kBytesSearchedForTailCall);
  std::string_view code = bytes;
  Consume(code, kEndBranch);
  Consume(code, kBoundPrefix);
  if (Consume(code, kJumpThroughGot) && code.size() >= sizeof(std::int32_t)) {
    const Address after_jump = target + (code.data() - bytes.data()) + sizeof(std::int32_t);
    return SafeRead<Address>(after_jump + Int32At(code, 0)) == function;
  }
  for (std::size_t i = 0; i + kRelativeBranchBytes <= bytes.size(); ++i) {
    const Address after_jump = target + i + kRelativeBranchBytes;
    if (bytes[i] == kJumpRelative && after_jump + Int32At(bytes, i + 1) == function) return true;
    if (bytes[i] == kJumpShort && target + i + 2 + bytes[i + 1] == function) return true;
  }
  return false;
}

bool IsUndescribedSignalReturn(Address /*code*/) { return false; }

std::optional<long> SyscallNumberIn(const Registers& /*frame*/) { return std::nullopt; }

std::optional<long> NumberPassedToGate(const Registers& caller) {
  return SafeRead<long>(caller.Get(kSp));
}

bool IsSyscallInstruction(Address pc) {
  const auto bytes = SafeRead<std::array<char, kSyscallInstructionBytes>>(pc);
  return bytes && std::string_view(bytes->data(), bytes->size()) == kSyscallInstruction;
}

std::optional<long> SyscallNumberBefore(Address pc) {
  // Compilers put a few moves between `mov $number,%eax` and `syscall`.
  constexpr std::size_t kWindowBytes = 24;
  constexpr std::size_t kMoveBytes = 5;
  const auto bytes = SafeRead<std::array<char, kWindowBytes>>(pc - kWindowBytes);
  if (!bytes) return std::nullopt;
  const std::string_view code(bytes->data(), bytes->size());
  const auto syscall_at = [&](std::size_t i) {
    return code[i] == kSyscallInstruction[0] && code[i + 1] == kSyscallInstruction[1];
  };
  constexpr std::size_t kSyscallStart = kWindowBytes - kSyscallInstructionBytes;
  if (!syscall_at(kSyscallStart)) return std::nullopt;
  constexpr std::string_view kClearEax = "\x31\xc0";  // How read's number, 0, is set.
  if (code.substr(0, kSyscallStart).ends_with(kClearEax)) return 0;
  for (std::size_t i = kSyscallStart; i-- > 0 && !syscall_at(i);) {
    if (code[i] != kMoveToEax || i + kMoveBytes > kSyscallStart) continue;
    const std::int32_t number = Int32At(code, i + 1);
    if (number >= 0 && number <= kHighestSyscall) return number;
  }
  return std::nullopt;
}

// The number goes on the stack, which rules a jump out.
std::optional<Address> CalleeOnWayToGate(Address /*frame*/) { return std::nullopt; }

CodeOutline ReadOutline(AddressRange function, std::int8_t constant) {
  constexpr std::size_t kLongestOutlined = 384;
  std::array<char, kLongestOutlined> bytes{};
  const std::size_t length =
      SafeCopy(bytes.data(), function.start, std::min(function.size(), bytes.size()));
  const std::string_view code(bytes.data(), length);
  CodeOutline outline;
  std::size_t calls = 0;
  for (std::size_t i = 0; i + 1 < length; ++i) {
    const Address here = function.start + i;
    if (code[i] == kPushByte && code[i + 1] == constant) outline.passes_constant = true;
    if (code[i] == kSyscallInstruction[0] && code[i + 1] == kSyscallInstruction[1]) {
      const bool is_fixed = SyscallNumberBefore(here + kSyscallInstructionBytes).has_value();
      (is_fixed ? outline.makes_fixed_syscall : outline.makes_variable_syscall) = true;
    }
    if (code[i] == kCallRelative && i + kRelativeBranchBytes <= length &&
        calls < outline.calls.size()) {
      outline.calls[calls++] = here + kRelativeBranchBytes + Int32At(code, i + 1);
    }
  }
  return outline;
}

FrameShape ReadFrameShape(AddressRange function) {
  constexpr std::size_t kLongestFunctionRead = 32768;
  const std::size_t length = function.end - function.start;
  const std::string bytes = ReadCode(function.start, std::min(length, kLongestFunctionRead));
  std::string_view code = bytes;
  Consume(code, kEndBranch);
  if (!Consume(code, kPushRbp) || !Consume(code, kMoveRspToRbp)) return {};

  // An optimiser mixes other instructions into the prologue. We stop at the first of them, so the
  // size is a lower bound, and exact only if nothing is reserved later.
  FrameShape shape;
  shape.least_bytes = ConsumePushes(code);
  const std::optional<std::size_t> reserved = ConsumeStackReservation(code);
  shape.least_bytes += reserved.value_or(0);
  const bool reserves_later =
      code.find(kSubtractWordFromRsp) != std::string_view::npos ||
      (!reserved && code.find(kSubtractByteFromRsp) != std::string_view::npos);
  shape.fixed = length == bytes.size() && !reserves_later && !MovesStackPointerFreely(code);
  return shape;
}

}  // namespace sampler::runtime
