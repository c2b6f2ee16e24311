#include "runtime/probes/patch/stubs.h"

#include <array>

#include "runtime/probes/patch/gates.h"

namespace sampler::runtime {

namespace {

constexpr std::uint8_t kJumpIfBelow = 0x72;
constexpr std::uint8_t kJumpIfZero = 0x74;
constexpr std::uint8_t kJumpIfNegative = 0x78;

// Returns the end of the instruction that SetResume must complete.
Address AddJumpToGate(std::uint32_t probe, CodeBuffer& code) {
  code.Add({0x48, 0x8d, 0x05});  // lea resume(%rip), %rax
  code.AddDisplacement(code.end());
  const Address load_end = code.end();
  code.Add({0xc7, 0x44, 0x24, 0xf0});  // movl $probe, -16(%rsp)
  code.AddValue(probe);
  code.AddFarJump(reinterpret_cast<Address>(&sampler_entry_gate));
  return load_end;
}

void SetResume(Address load_end, CodeBuffer& code) {
  code.SetDisplacement(load_end - sizeof(std::int32_t), load_end, code.end());
}

Address AddStubEntry(CodeBuffer& code) {
  constexpr Address kAlignment = 16;
  while (code.end() % kAlignment != 0) code.Add({0xcc});  // int3
  const Address entry = code.end();
  code.Add({0x48, 0x89, 0x44, 0x24, 0xf8});  // mov %rax, -8(%rsp)
  return entry;
}

void AddShortJumpBack(std::uint8_t opcode, Address target, CodeBuffer& code) {
  code.Add({opcode, static_cast<std::uint8_t>(target - code.end() - kShortJumpBytes)});
}

// Returns the end of the instruction that SetResume must complete.
Address AddLoadOfOriginal(std::size_t argument, CodeBuffer& code) {
  struct Encoding {
    std::uint8_t prefix;
    std::uint8_t operands;
  };
  constexpr std::array<Encoding, kArgumentRegisters> kRegisters = {{
      {0x48, 0x3d},  // rdi
      {0x48, 0x35},  // rsi
      {0x48, 0x15},  // rdx
      {0x48, 0x0d},  // rcx
      {0x4c, 0x05},  // r8
      {0x4c, 0x0d},  // r9
  }};
  const Encoding encoding = kRegisters[argument];
  code.Add({encoding.prefix, 0x8d, encoding.operands});  // lea original(%rip), %register
  code.AddDisplacement(code.end());
  return code.end();
}

void AddShortestJump(Address target, CodeBuffer& code) {
  CodeBuffer near(code.end());
  near.AddJump(target);
  if (near.in_reach()) {
    code.AddJump(target);
  } else {
    code.AddFarJump(target);
  }
}

}  // namespace

Address AddGateStub(std::uint32_t probe, CodeBuffer& code) {
  const Address entry = AddStubEntry(code);
  SetResume(AddJumpToGate(probe, code), code);
  return entry;
}

Address AddCountingStub(std::uint32_t probe, const CounterPlace& place, CodeBuffer& code) {
  const Address to_gate = code.end();
  const Address load_end = AddJumpToGate(probe, code);

  const Address entry = AddStubEntry(code);
  if (place.excluded_callers.size() != 0) {
    code.Add({0x48, 0xb8});  // mov $-start, %rax
    code.AddValue(-place.excluded_callers.start);
    code.Add({0x48, 0x03, 0x04, 0x24});  // add (%rsp), %rax
    code.Add({0x48, 0x3d});              // cmp $size, %rax
    code.AddValue(static_cast<std::uint32_t>(place.excluded_callers.size()));
    AddShortJumpBack(kJumpIfBelow, to_gate, code);
  }
  code.Add({0x64, 0x48, 0x8b, 0x04, 0x25});  // mov %fs:table_pointer, %rax
  code.AddValue(static_cast<std::int32_t>(static_cast<const char*>(place.table_pointer) -
                                          static_cast<const char*>(__builtin_thread_pointer())));
  code.Add({0x48, 0x85, 0xc0});  // test %rax, %rax
  AddShortJumpBack(kJumpIfZero, to_gate, code);
  code.Add({0x48, 0xff, 0x88});  // decq countdown(%rax)
  code.AddValue(place.countdown_at);
  AddShortJumpBack(kJumpIfNegative, to_gate, code);
  code.Add({0x48, 0xff, 0x80});  // incq count(%rax): one instruction, so no signal can split it
  code.AddValue(place.count_at);
  code.Add({0x48, 0x8b, 0x44, 0x24, 0xf8});  // mov -8(%rsp), %rax
  SetResume(load_end, code);
  return entry;
}

Address AddRedirectStub(const Redirect& redirect, CodeBuffer& code) {
  const Address entry = code.end();
  if (redirect.original != nullptr) {
    AddShortestJump(redirect.replacement, code);
    *redirect.original = code.end();
    return entry;
  }
  const Address load_end = AddLoadOfOriginal(redirect.original_argument, code);
  AddShortestJump(redirect.replacement, code);
  SetResume(load_end, code);
  return entry;
}

}  // namespace sampler::runtime
