#include "runtime/probes/patch/thunk_callers.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "elf/eh_frame_hdr.h"
#include "runtime/probes/patch/code_buffer.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/unwind/rule_compiler.h"

namespace sampler::runtime {
namespace {

// The letters by which an entry of .eh_frame says what it has. Empty if there is no entry.
std::string_view AugmentationAt(Address code) {
  constexpr std::size_t kLinkInEntry = 4;
  constexpr std::size_t kLettersInCommonEntry = 9;
  const Address start = FindLoadedObject(code).value_or(LoadedObject{}).eh_frame_hdr;
  if (start == 0) return {};
  const auto header = ReadCode<elf::EhFrameHeader>(start);
  if (!header.HasUsualLayout()) return {};
  const std::span table(reinterpret_cast<const elf::EhFrameTableEntry*>(start + sizeof header),
                        header.count);
  const auto after = std::partition_point(
      table.begin(), table.end(), [&](const auto& row) { return start + row.function <= code; });
  if (after == table.begin()) return {};
  const Address link = start + (after - 1)->unwind_entry + kLinkInEntry;
  const Address common_entry = link - ReadCode<std::uint32_t>(link);
  return reinterpret_cast<const char*>(common_entry + kLettersInCommonEntry);
}

// A compiler's personality routine looks a call up in a table of handlers. One without that table,
// as LuaJIT's, goes by the frame's address, which a thunk shifts (see gates.S).
bool HandlesExceptionsByHand(Address code) {
  const std::string_view letters = AugmentationAt(code);
  return letters.find('P') != letters.npos && letters.find('L') == letters.npos;
}

}  // namespace

ThunkVerdict JudgeCaller(Address return_address) {
  const Address call = return_address - 1;
  const Rule rule = CompileRule(call);
  if (rule.kind == Rule::kUnknown || rule.kind == Rule::kGenerated) return ThunkVerdict::kNotNow;
  // Code without unwind tables may belong to a runtime, such as V8, that walks its own stacks.
  const bool is_foreign = rule.lacks_table() || HandlesExceptionsByHand(call);
  return is_foreign ? ThunkVerdict::kNever : ThunkVerdict::kAllowed;
}

}  // namespace sampler::runtime
