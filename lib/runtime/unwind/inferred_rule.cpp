#include "runtime/unwind/inferred_rule.h"

namespace sampler::runtime {
namespace {

// `top_words` holds a register and a signed count of words from it. For a load, the register is the
// stack pointer or the frame pointer, and there is a count to add to what was loaded.
constexpr std::int32_t kBases = kPc;
constexpr std::int32_t kBasesOfLoads = 2;
constexpr std::int32_t kAddends = 32;
constexpr std::int32_t kZero = 1 << (Rule::kTopBits - 1);
constexpr std::int32_t kBytesPerWord = kWordBytes;

}  // namespace

std::optional<Rule> RuleOf(const FrameLayout& layout) {
  const Expression& top = layout.top;
  const std::int64_t words = top.offsets[0] / kBytesPerWord;
  const std::int64_t addend = top.offsets[1] / kBytesPerWord;
  const std::int64_t packed =
      top.loads == 0 ? words * kBases + top.base
                     : (words * kAddends + addend) * kBasesOfLoads + (top.base == kFp ? 1 : 0);
  const Rule rule{top.loads == 0 ? Rule::kInferred : Rule::kInferredLoad,
                  static_cast<std::uint32_t>(kZero + packed),
                  static_cast<std::uint32_t>(layout.saved_fp_bytes / kBytesPerWord),
                  static_cast<std::uint32_t>(layout.return_bytes / kBytesPerWord)};
  if (!rule.Fits() || TopOf(rule) != top) return std::nullopt;
  return rule;
}

Expression TopOf(Rule rule) {
  const auto bits = static_cast<std::int32_t>(rule.top_words);
  const auto bytes_above = [&](std::int32_t step) {
    return (bits / step - kZero / step) * kBytesPerWord;
  };
  if (rule.kind == Rule::kInferred)
    return {static_cast<std::uint8_t>(bits % kBases), 0, {bytes_above(kBases)}};
  return {static_cast<std::uint8_t>(bits % kBasesOfLoads == 0 ? kSp : kFp),
          1,
          {bytes_above(kBasesOfLoads * kAddends), bits / kBasesOfLoads % kAddends * kBytesPerWord}};
}

}  // namespace sampler::runtime
