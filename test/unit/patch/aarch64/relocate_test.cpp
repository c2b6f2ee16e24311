// Plans where a probe's jump goes in handwritten aarch64 functions.
#include "runtime/probes/patch/relocate.h"

#include <vector>

#include "runtime/probes/patch/aarch64/assembly.h"
#include "runtime/probes/patch/entry_plan.h"
#include "support/catch.h"

namespace sampler::runtime {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t kBtiC = 0xd503245f;
constexpr std::uint32_t kIncrement = 0x91000400;
constexpr std::uint32_t kReturn = 0xd65f03c0;
constexpr std::uint32_t kRepeatLastUnlessZero = 0xb5ffffe0;
constexpr std::uint32_t kCallItself = 0x94000000;

EntryPlan Plan(const Words& words) {
  const Address entry = AddressOf(words.data());
  const Elf64_Phdr segment{
      .p_type = PT_LOAD, .p_flags = PF_R | PF_X, .p_memsz = words.size() * A64::kBytes};
  const ModuleCode module(entry, {&segment, 1}, {entry});
  const AddressRange function = module.PieceAt(entry);
  return PlanEntry(function, CodeSurvey(module, {&function, 1}), Calls::kMayMove);
}

TEST_CASE("One instruction moves, with any landing pad before it and any loop that it begins") {
  CHECK(Plan({kIncrement, kReturn}).moved.size() == 1);
  CHECK(Plan({kReturn}).free_bytes == kJumpBytes);
  CHECK(Plan({A64::kPaciasp, kIncrement, A64::kAutiasp, kReturn}).moved.size() == 2);
  CHECK(Plan({kBtiC, kIncrement, kRepeatLastUnlessZero, kReturn}).moved.size() == 3);
}

TEST_CASE("A lone landing pad, a call and a breakpoint stay as they are") {
  constexpr std::uint32_t kBreakpoint = 0xd4200000;
  CHECK(Plan({kBtiC}).obstacle == Refusal::kTooShort);
  CHECK(Plan({kCallItself, kReturn}).obstacle == Refusal::kUnmovable);
  CHECK(Plan({kBreakpoint, kReturn}).obstacle == Refusal::kUnmovable);
}

TEST_CASE("The way back must be within a branch's reach") {
  const Words words = {kIncrement, kReturn};
  const auto fits_at = [&](Address distance) {
    CodeBuffer code(AddressOf(words.data()) + distance);
    std::vector<MovedCode> origins;
    Relocate(Plan(words).moved, code, origins);
    return code.in_reach();
  };
  CHECK(fits_at(kJumpReach));
  CHECK(!fits_at(kJumpReach + A64::kBytes));
  CHECK(!fits_at(-kJumpReach));
}

}  // namespace
}  // namespace sampler::runtime
