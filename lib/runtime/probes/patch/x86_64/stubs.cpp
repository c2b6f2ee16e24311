#include "runtime/probes/patch/stubs.h"

#include <array>

#include "runtime/probes/patch/gates.h"
#include "runtime/probes/patch/return_thunks.h"
#include "runtime/probes/patch/x86_64/assembly.h"

namespace sampler::runtime {

namespace {

constexpr std::uint8_t kJumpIfBelow = 0x72;
constexpr std::uint8_t kJumpIfZero = 0x74;
constexpr std::uint8_t kJumpIfNotZero = 0x75;
constexpr std::uint8_t kJumpIfNegative = 0x78;

// Returns the end of the instruction that SetResume must complete.
Address AddJumpToGate(std::uint32_t probe, CodeBuffer& code) {
  code.Add({0x48, 0x8d, 0x05});  // lea resume(%rip), %rax
  AddDisplacement(code.end(), code);
  const Address load_end = code.end();
  code.Add({0xc7, 0x44, 0x24, 0xf0});  // movl $probe, -16(%rsp)
  code.AddValue(probe);
  AddFarJump(reinterpret_cast<Address>(&sampler_entry_gate), code);
  return load_end;
}

void SetResume(Address load_end, CodeBuffer& code) {
  SetDisplacement(load_end - sizeof(std::int32_t), load_end, code.end(), code);
}

Address AddPaddingTo(Address alignment, CodeBuffer& code) {
  while (code.end() % alignment != 0) code.Add({0xcc});  // int3
  return code.end();
}

Address AddStubEntry(CodeBuffer& code) {
  constexpr Address kAlignment = 16;
  const Address entry = AddPaddingTo(kAlignment, code);
  code.Add({0x48, 0x89, 0x44, 0x24, 0xf8});  // mov %rax, -8(%rsp)
  return entry;
}

void AddShortJumpBack(std::uint8_t opcode, Address target, CodeBuffer& code) {
  code.Add({opcode, static_cast<std::uint8_t>(target - code.end() - kShortJumpBytes)});
}

// Adds a 64-bit instruction whose register operand holds that argument, and whose other operand is
// `other`, in the bits of a ModRM byte.
void AddWithArgument(std::initializer_list<std::uint8_t> opcode, std::size_t argument,
                     std::uint8_t other, CodeBuffer& code) {
  // rdi, rsi, rdx, rcx, r8 and r9.
  constexpr std::array<unsigned, kArgumentRegisters> kNumbers = {7, 6, 2, 1, 8, 9};
  constexpr unsigned kLowRegisters = 8;
  const unsigned number = kNumbers[argument];
  code.AddValue<std::uint8_t>(number < kLowRegisters ? 0x48 : 0x4c);
  code.Add(opcode);
  code.AddValue<std::uint8_t>(other | (number % kLowRegisters) << 3U);
}

// Returns the end of the instruction that SetResume must complete.
Address AddLoadOfOriginal(std::size_t argument, CodeBuffer& code) {
  AddWithArgument({0x8d}, argument, 0x05, code);  // lea original(%rip), %argument
  AddDisplacement(code.end(), code);
  return code.end();
}

std::int32_t OffsetFromThreadPointer(const void* variable) {
  return static_cast<std::int32_t>(static_cast<const char*>(variable) -
                                   static_cast<const char*>(__builtin_thread_pointer()));
}

// Changes rax and r11, which no caller may rely on, and which hold no argument.
void AddShortcut(const Shortcut& shortcut, Address to_replacement, CodeBuffer& code) {
  constexpr std::uint8_t kRax = 0xc0;
  AddWithArgument({0x89}, shortcut.argument, kRax, code);  // mov %argument, %rax
  if (shortcut.kind == Shortcut::kUnmarked) {
    static_assert(Shortcut::kMarkCount == 1U << 16U);
    code.Add({0xc1, 0xe8, Shortcut::kMarkShift});  // shr $shift, %eax
    code.Add({0x0f, 0xb7, 0xc0});                  // movzwl %ax, %eax
    code.Add({0x49, 0xbb});                        // mov $marks, %r11
    code.AddValue(shortcut.data);
    code.Add({0x41, 0x80, 0x3c, 0x03, 0x00});  // cmpb $0, (%r11,%rax)
    return AddShortJumpBack(kJumpIfNotZero, to_replacement, code);
  }
  if (shortcut.kind == Shortcut::kCountDownProduct) {
    code.Add({0x49, 0x89, 0xc3});                                // mov %rax, %r11
    AddWithArgument({0x89}, shortcut.argument + 1, kRax, code);  // mov %next, %rax
    code.Add({0x49, 0x0f, 0xaf, 0xc3});                          // imul %r11, %rax
  }
  code.Add({0x48, 0xff, 0xc0});              // inc %rax
  code.Add({0x64, 0x48, 0x29, 0x04, 0x25});  // sub %rax, %fs:counter
  code.AddValue(OffsetFromThreadPointer(shortcut.data));
  AddShortJumpBack(kJumpIfBelow, to_replacement, code);
}

void AddShortestJump(Address target, CodeBuffer& code) {
  CodeBuffer near(code.end());
  AddJump(target, near);
  if (near.in_reach()) {
    AddJump(target, code);
  } else {
    AddFarJump(target, code);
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
  code.AddValue(OffsetFromThreadPointer(place.table_pointer));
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
  // A shortcut comes last, so that it runs on into the original with no jump taken.
  const bool has_shortcut = redirect.shortcut.kind != Shortcut::kNone;
  if (has_shortcut) code.Add({kShortJumpOpcode, 0});
  const Address to_replacement = code.end();
  const Address load_end =
      redirect.original == nullptr ? AddLoadOfOriginal(redirect.original_argument, code) : 0;
  AddShortestJump(redirect.replacement, code);

  Address entry = to_replacement;
  if (has_shortcut) {
    constexpr Address kCacheLineBytes = 64;
    entry = AddPaddingTo(kCacheLineBytes, code);
    code.At(to_replacement - 1) = entry - to_replacement;
    AddShortcut(redirect.shortcut, to_replacement, code);
  }
  if (redirect.original != nullptr) {
    *redirect.original = code.end();
  } else {
    SetResume(load_end, code);
  }
  return entry;
}

void AddReturnThunk(Address owner, CodeBuffer& code) {
  code.Add({0xff, 0x54, 0x24, 0xe0});  // call *-32(%rsp), which is GateFrame::resume
  code.Add({0xff, 0x35});              // push return_address(%rip)
  AddDisplacement(owner, code);
  AddJump(AddressOf(&sampler_return_gate), code);
}

std::size_t BytesPushedByThunk(Address pc) {
  constexpr std::size_t kEndOfPush = 10;
  return pc % kThunkBytes >= kEndOfPush ? kWordBytes : 0;
}

// They keep to the red zone.
std::size_t BytesPushedByStub(Address /*start*/, Address /*pc*/) { return 0; }

}  // namespace sampler::runtime
