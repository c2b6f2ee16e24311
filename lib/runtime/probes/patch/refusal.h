// Why a function's entry was not patched.
#pragma once

#include <cstdint>
#include <string_view>

namespace sampler::runtime {

enum class Refusal : std::uint8_t {
  kNone,
  kUnmovable,
  kTooShort,
  kBranchIntoEntry,
  kLoopsToEntry,
  kNoMemoryNearby,
  kNoExecutableMemory,
  kNotWritable,
};

constexpr std::string_view Describe(Refusal refusal) {
  switch (refusal) {
    case Refusal::kNone:
      return "";
    case Refusal::kUnmovable:
      return "its first instructions can't be moved";
    case Refusal::kTooShort:
      return "it is too short for a jump, with no padding nearby";
    case Refusal::kBranchIntoEntry:
      return "a branch or a return leads into its first bytes, with no padding nearby";
    case Refusal::kLoopsToEntry:
      return "it jumps back to its first instruction, so turns of that loop would count as calls";
    case Refusal::kNoMemoryNearby:
      return "there is no free memory within reach of it";
    case Refusal::kNoExecutableMemory:
      return "this process may not create executable memory";
    case Refusal::kNotWritable:
      return "its memory can't be made writable";
  }
  return "";
}

}  // namespace sampler::runtime
