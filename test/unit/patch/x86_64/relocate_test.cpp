// Moves handwritten x86-64 instructions, and compares the bytes.
#include "runtime/probes/patch/relocate.h"

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/probes/patch/entry_plan.h"
#include "support/catch.h"
#include "support/skip.h"

namespace sampler::runtime {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::size_t kFunctionAt = 0x200;
constexpr std::size_t kTrampolineAt = 0x1200;
constexpr std::uint8_t kInt3 = 0xcc;

// A module with one function, amid padding. The trampoline is 0x1000 bytes above it.
class Function {
 public:
  explicit Function(const Bytes& code) {
    memory_.fill(kInt3);
    std::copy(code.begin(), code.end(), memory_.begin() + kFunctionAt);
  }

  Address entry() const { return AddressOf(memory_.data()) + kFunctionAt; }

  EntryPlan Plan(Calls calls = Calls::kMayMove) const {
    const Elf64_Phdr segment{.p_type = PT_LOAD, .p_flags = PF_R | PF_X, .p_memsz = memory_.size()};
    const ModuleCode module(AddressOf(memory_.data()), {&segment, 1}, {entry()});
    const AddressRange function = module.PieceAt(entry());
    return PlanEntry(function, CodeSurvey(module, {&function, 1}), calls);
  }

  CodeBuffer Move(Address distance = kTrampolineAt - kFunctionAt) {
    const EntryPlan plan = Plan();
    REQUIRE(!plan.moved.empty());
    CodeBuffer code(entry() + distance);
    Relocate(plan.moved, code, origins);
    CHECK(code.bytes().size() <= RelocatedSizeBound(plan.moved));
    return code;
  }

  std::vector<MovedCode> origins;

 private:
  std::array<std::uint8_t, 0x400> memory_{};
};

bool LacksDecoder() {
  const char* problem = LoadDecoder();
  if (problem != nullptr) test::Skip(std::string("Needs Zydis: ") + problem);
  return problem != nullptr;
}

struct Example {
  const char* name;
  Bytes original;
  Bytes moved;
};

// clang-format off
const Example kExamples[] = {
    {"push rbp; mov rsp,rbp; push rbx",
     {0x55, 0x48, 0x89, 0xe5, 0x53, 0x5b, 0x5d, 0xc3},
     {0x55, 0x48, 0x89, 0xe5, 0x53, 0xe9, 0xfb, 0xef, 0xff, 0xff}},
    {"mov 0x10(rip),rax",
     {0x48, 0x8b, 0x05, 0x10, 0, 0, 0, 0xc3},
     {0x48, 0x8b, 0x05, 0x10, 0xf0, 0xff, 0xff, 0xe9, 0xfb, 0xef, 0xff, 0xff}},
    {"cmpb $7,0x10(rip), whose displacement is not last",
     {0x80, 0x3d, 0x10, 0, 0, 0, 0x07, 0xc3},
     {0x80, 0x3d, 0x10, 0xf0, 0xff, 0xff, 0x07, 0xe9, 0xfb, 0xef, 0xff, 0xff}},
    {"test rdi,rdi; a short je",
     {0x48, 0x85, 0xff, 0x74, 0x02, 0x31, 0xc0, 0xc3},
     {0x48, 0x85, 0xff, 0x0f, 0x84, 0xfe, 0xef, 0xff, 0xff, 0xe9, 0xf7, 0xef, 0xff, 0xff}},
    {"xor eax,eax; ret, which needs no way back",
     {0x31, 0xc0, 0xc3},
     {0x31, 0xc0, 0xc3}},
    {"a loop at the entry: dec rdi; jne entry; ret",
     {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3},
     {0x48, 0xff, 0xcf, 0x0f, 0x85, 0xf7, 0xff, 0xff, 0xff, 0xe9, 0xf7, 0xef, 0xff, 0xff}},
};
// clang-format on

TEST_CASE("Moved instructions reach what the originals did") {
  if (LacksDecoder()) return;
  for (const Example& example : kExamples) {
    CAPTURE(example.name);
    const CodeBuffer code = Function(example.original).Move();
    CHECK(code.in_reach());
    CHECK(code.bytes() == example.moved);
  }
}

TEST_CASE("A moved call pushes the original's return address, and jumps") {
  if (LacksDecoder()) return;
  Function function({0xff, 0x97, 0x80, 0, 0, 0, 0xc3});  // call *0x80(%rdi)
  CodeBuffer expected(0);
  expected.Add({0xff, 0x35, 0x06, 0, 0, 0, 0xff, 0xa7, 0x80, 0, 0, 0});
  expected.AddValue(function.entry() + 6);
  CHECK(function.Move().bytes() == expected.bytes());
}

TEST_CASE("Under a shadow stack, a call stays where it is") {
  if (LacksDecoder()) return;
  const Function function({0x50, 0xe8, 0x00, 0x01, 0, 0, 0x58, 0xc3});  // push %rax; call
  CHECK(function.Plan(Calls::kMayMove).moved.size() == 2);
  const EntryPlan plan = function.Plan(Calls::kMustStay);
  CHECK(plan.moved.size() == 1);
  CHECK(plan.free_bytes == 1);
  CHECK(plan.obstacle == Refusal::kUnmovable);
}

TEST_CASE("Each moved instruction knows its original") {
  if (LacksDecoder()) return;
  Function function({0x74, 0x04, 0x48, 0x8b, 0x07, 0x90, 0xc3});  // je; mov (%rdi),%rax
  const Address copy = function.Move().address();
  std::vector<std::array<Address, 3>> offsets;
  for (const MovedCode& code : function.origins) {
    offsets.push_back({code.start - copy, code.end - copy, code.original - function.entry()});
  }
  CHECK(offsets == std::vector<std::array<Address, 3>>{{0, 6, 0}, {6, 9, 2}, {9, 14, 5}});
}

TEST_CASE("An operand that is out of reach is noticed") {
  if (LacksDecoder()) return;
  CHECK(!Function({0x48, 0x8b, 0x05, 0x10, 0, 0, 0, 0xc3}).Move(Address{1} << 32).in_reach());
}

TEST_CASE("A plan frees no byte that must stay") {
  if (LacksDecoder()) return;
  const auto [name, code, free_bytes, obstacle] =
      GENERATE(table<const char*, Bytes, std::size_t, Refusal>({
          {"jrcxz has no far form", {0x31, 0xc0, 0xe3, 0x01, 0x90, 0xc3}, 2, Refusal::kUnmovable},
          {"call *8(%rsp)", {0xff, 0x54, 0x24, 0x08, 0xc3}, 0, Refusal::kUnmovable},
          {"a loop from the second instruction",
           {0x31, 0xc0, 0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3},
           2,
           Refusal::kBranchIntoEntry},
          {"a return into the third byte",
           {0xff, 0xd7, 0x31, 0xc0, 0xc3},
           2,
           Refusal::kBranchIntoEntry},
          {"a loop with a call", {0xff, 0xd7, 0xeb, 0xfc}, 0, Refusal::kLoopsToEntry},
      }));
  CAPTURE(name);
  const EntryPlan plan = Function(code).Plan();
  CHECK(plan.free_bytes == free_bytes);
  CHECK(plan.obstacle == obstacle);
}

}  // namespace
}  // namespace sampler::runtime
