#include "runtime/arch/x86_64/raw_instruction.h"

#include <sstream>

#include "runtime/sys/real_functions.h"
#include "runtime/unwind/inferred_rule.h"
#include "support/catch.h"
#include "support/process.h"

namespace sampler::runtime {
namespace {

TEST_CASE("Instructions have the lengths that objdump gives, in all of libc") {
  Dl_info libc{};
  REQUIRE(dladdr(FindInLibc("puts"), &libc) != 0);
  const std::string distinct = R"(objdump -d --insn-width=15 "$0" | cut -s -f 2 | sort -u)";
  std::istringstream lines(test::Run({"sh", "-c", distinct, libc.dli_fname}).out);
  int count = 0;
  std::string wrong;
  for (std::string line; std::getline(lines, line); ++count) {
    constexpr std::uint8_t kWait = 0x9b;  // objdump joins it to the next instruction.
    std::vector<std::uint8_t> bytes;
    std::istringstream words(line);
    for (unsigned byte = 0; words >> std::hex >> byte;) bytes.push_back(byte);
    if (bytes.at(0) == kWait) continue;
    if (SplitInstruction(bytes).value_or(RawInstruction{}).length != bytes.size())
      wrong += line + "\n";
  }
  CHECK(count > 10000);
  CHECK(wrong.empty());
}

TEST_CASE("An inferred rule keeps its frame top, or is refused") {
  for (const Expression& top : {Expression{kSp, 0, {48}}, Expression{kR15, 0, {-128}},
                                Expression{kSp, 1, {4088, 56}}, Expression{kFp, 1, {-8, 8}}}) {
    CHECK(TopOf(RuleOf({top}).value_or(Rule{})) == top);
  }
  for (const Expression& top : {Expression{kSp, 0, {1 << 24}}, Expression{kSp, 0, {12}},
                                Expression{kRbx, 1, {8, 8}}, Expression{kSp, 2, {8, 8, 8}}}) {
    CHECK(!RuleOf({top}));
  }
}

}  // namespace
}  // namespace sampler::runtime
