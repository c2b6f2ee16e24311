// There is no red zone, so a probe's stub pushes the two registers that it uses. Each stub is
// entered at its start.
#include "runtime/probes/patch/stubs.h"

#include "runtime/arch/thread_layout.h"
#include "runtime/probes/patch/aarch64/assembly.h"
#include "runtime/probes/patch/gates.h"
#include "runtime/probes/patch/return_thunks.h"

namespace sampler::runtime {
namespace {

// For AddOpenBranch.
constexpr std::uint32_t kAdr = 0x10000000;  // Plus its register.
constexpr std::uint32_t kBranchIfHigherOrSame = 0x54000002;
constexpr std::uint32_t kBranchIfLower = 0x54000003;
constexpr std::uint32_t kBranchIfX16IsZero = 0xb4000010;
constexpr std::uint32_t kBranchIfX17IsNegative = 0xb7f80011;

constexpr std::uint32_t kAddX17ToX16 = 0x8b110210;
constexpr std::uint32_t kLoadX17FromX16 = 0xf9400211;
constexpr std::uint32_t kStoreX17AtX16 = 0xf9000211;

void AddWayThroughGate(std::uint32_t probe, CodeBuffer& code) {
  const Address load_of_way_back = AddOpenBranch(kAdr | kX17, code);
  AddFarJump(AddressOf(&sampler_entry_gate), code);
  code.AddValue(probe);
  SetTarget(load_of_way_back, code.end(), code);
}

// Into x16, by way of x17.
void AddAddressOfThreadLocal(const void* variable, CodeBuffer& code) {
  AddConstant(kX17, AddressOf(variable) - ThreadPointer(), code);
  AddWords({0xd53bd050, kAddX17ToX16}, code);  // mrs x16, tpidr_el0
}

// Of the word at x16. A signal between the load and the store makes the store fail.
void AddUnsplitIncrement(CodeBuffer& code) {
  AddWords({kPushX14AndX15,
            0xc85f7e11,  // 1: ldxr x17, [x16]
            0x91000631,  // add x17, x17, 1
            0xc80f7e11,  // stxr w15, x17, [x16]
            0x35ffffaf,  // cbnz w15, 1b
            kPopX14AndX15},
           code);
}

// Changes x15 to x17, which no caller may rely on. Returns the branch that calls which pass take.
Address AddShortcut(const Shortcut& shortcut, CodeBuffer& code) {
  const auto argument = static_cast<std::uint32_t>(shortcut.argument);
  if (shortcut.kind == Shortcut::kUnmarked) {
    static_assert(Shortcut::kMarkCount == 1U << 16U && Shortcut::kMarkShift == 4);
    AddConstant(kX17, AddressOf(shortcut.data), code);
    AddWords({0xd3444c10 | argument << 5U,  // ubfx x16, argument, 4, 16
              0x38706a30},                  // ldrb w16, [x17, x16]
             code);
    return AddOpenBranch(kBranchIfX16IsZero, code);
  }
  AddAddressOfThreadLocal(shortcut.data, code);
  if (shortcut.kind == Shortcut::kCountDownProduct) {
    code.AddValue(0x9b007c0f | argument << 5U | (argument + 1) << 16U);  // mul x15, argument, next
  } else {
    code.AddValue(0xaa0003ef | argument << 16U);  // mov x15, argument
  }
  AddWords({0x910005ef,  // add x15, x15, 1
            kLoadX17FromX16,
            0xeb0f0231,  // subs x17, x17, x15
            kStoreX17AtX16},
           code);
  return AddOpenBranch(kBranchIfHigherOrSame, code);
}

}  // namespace

Address AddGateStub(std::uint32_t probe, CodeBuffer& code) {
  const Address entry = code.end();
  code.AddValue(kPushX16AndX17);
  AddWayThroughGate(probe, code);
  code.AddValue(kPopX16AndX17);
  return entry;
}

Address AddCountingStub(std::uint32_t probe, const CounterPlace& place, CodeBuffer& code) {
  const Address entry = code.end();
  std::vector<Address> to_gate;
  code.AddValue(kPushX16AndX17);
  if (place.excluded_callers.size() != 0) {
    AddConstant(kX16, place.excluded_callers.start, code);
    AddConstant(kX17, place.excluded_callers.size(), code);
    AddWords({0xcb1003d0, 0xeb11021f}, code);  // sub x16, x30, x16; cmp x16, x17
    to_gate.push_back(AddOpenBranch(kBranchIfLower, code));
  }
  AddAddressOfThreadLocal(place.table_pointer, code);
  code.AddValue<std::uint32_t>(0xf9400210);  // ldr x16, [x16]
  to_gate.push_back(AddOpenBranch(kBranchIfX16IsZero, code));
  AddConstant(kX17, place.countdown_at, code);
  AddWords({kAddX17ToX16, kLoadX17FromX16,
            0xd1000631,  // sub x17, x17, 1
            kStoreX17AtX16},
           code);
  to_gate.push_back(AddOpenBranch(kBranchIfX17IsNegative, code));
  AddConstant(kX17, std::uint64_t{place.count_at} - place.countdown_at, code);
  code.AddValue(kAddX17ToX16);
  AddUnsplitIncrement(code);
  const Address past_gate = AddOpenBranch(kBranchOpcode, code);

  for (const Address branch : to_gate) SetTarget(branch, code.end(), code);
  AddWayThroughGate(probe, code);
  SetTarget(past_gate, code.end(), code);
  code.AddValue(kPopX16AndX17);
  return entry;
}

Address AddRedirectStub(const Redirect& redirect, CodeBuffer& code) {
  const Address entry = code.end();
  std::vector<Address> to_original;
  if (redirect.shortcut.kind != Shortcut::kNone)
    to_original.push_back(AddShortcut(redirect.shortcut, code));
  if (redirect.original == nullptr) {
    to_original.push_back(AddOpenBranch(kAdr | redirect.original_argument, code));
  }
  AddFarJump(redirect.replacement, code);
  for (const Address use : to_original) SetTarget(use, code.end(), code);
  if (redirect.original != nullptr) *redirect.original = code.end();
  return entry;
}

// The gate finds the owner by the thunk's address.
void AddReturnThunk(Address /*owner*/, CodeBuffer& code) {
  AddWords({0xd63f0220,  // blr x17, to the stub's way back
            kAdr | kLr},
           code);
  AddJump(AddressOf(&sampler_return_gate), code);
}

std::size_t BytesPushedByThunk(Address pc) { return pc % kThunkBytes == 0 ? kPairBytes : 0; }

std::size_t BytesPushedByStub(Address start, Address pc) {
  std::size_t bytes = 0;
  for (Address address = start; address < pc; address += A64::kBytes) {
    const std::uint32_t word = ReadA64(address).word();
    if (word == kPushX16AndX17 || word == kPushX14AndX15) bytes += kPairBytes;
    if (word == kPopX16AndX17 || word == kPopX14AndX15) bytes -= kPairBytes;
  }
  return bytes;
}

}  // namespace sampler::runtime
