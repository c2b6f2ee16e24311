#include "runtime/unwind/signing_rules.h"

#include <algorithm>
#include <string_view>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {
namespace {

// How dwarf_cie_info begins, in every version.
struct RuleRanges {
  AddressRange common;
  AddressRange own;
};

constexpr std::uint8_t kFirstSigningRule = 0x2c;
constexpr std::uint8_t kSecondSigningRule = 0x2d;
constexpr std::uint8_t kNoRule = 0;

// The operands of DWARF's call frame instructions, from DW_CFA_nop to DW_CFA_val_expression: a
// digit counts bytes, n is a LEB128 number, and b is one that counts the bytes after it.
constexpr std::array<std::string_view, 23> kOperandsOfRules = {
    "",   "4", "1", "2", "4",  "nn", "n",  "n", "n",  "nn", "",  "",
    "nn", "n", "n", "b", "nb", "nn", "nn", "n", "nn", "nn", "nb"};

constinit std::array<std::uint8_t, 32768> g_rules_copy{};

std::string_view OperandsOf(std::uint8_t rule) {
  constexpr unsigned kShortFormShift = 6;
  constexpr unsigned kShortOffset = 2;
  if (rule >> kShortFormShift == kShortOffset) return "n";
  return rule < kOperandsOfRules.size() ? kOperandsOfRules[rule] : "";
}

std::size_t TakeLeb128(const std::uint8_t*& position, const std::uint8_t* end) {
  constexpr unsigned kDigitBits = 7;
  constexpr unsigned kGoesOn = 1U << kDigitBits;
  constexpr unsigned kBitsKept = 28;
  std::size_t number = 0;
  for (unsigned shift = 0; position < end; shift += kDigitBits) {
    const unsigned byte = *position++;
    if (shift < kBitsKept) number |= std::size_t{byte % kGoesOn} << shift;
    if (byte < kGoesOn) break;
  }
  return number;
}

}  // namespace

void HideSigningRules(void* unwind_info) {
  AddressRange& rules = static_cast<RuleRanges*>(unwind_info)->own;
  const std::size_t bytes = rules.size();
  if (bytes > g_rules_copy.size() || SafeCopy(g_rules_copy.data(), rules.start, bytes) != bytes)
    return;
  const std::uint8_t* end = g_rules_copy.data() + bytes;
  for (const std::uint8_t* position = g_rules_copy.data(); position < end;) {
    std::uint8_t& rule = g_rules_copy[position++ - g_rules_copy.data()];
    if (rule == kFirstSigningRule || rule == kSecondSigningRule) rule = kNoRule;
    for (const char operand : OperandsOf(rule)) {
      const bool is_number = operand == 'n' || operand == 'b';
      const std::size_t value = is_number ? TakeLeb128(position, end) : operand - '0';
      if (operand != 'n') position += std::min<std::size_t>(value, end - position);
    }
  }
  rules = {AddressOf(g_rules_copy.data()), AddressOf(end)};
}

}  // namespace sampler::runtime
