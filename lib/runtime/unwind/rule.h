#pragma once

#include <cstdint>

#include "runtime/arch/registers.h"

namespace sampler::runtime {

// How to get from a frame to its caller's. The "frame top" is the stack pointer from before the
// call (DWARF's CFA).
struct Rule {
  enum Kind : std::uint8_t {
    kUnknown,       // Not in the cache, or libunwind is busy.
    kFromSp,        // The frame top is `top_words` above the stack pointer.
    kFromFp,        // The frame top is `top_words` above the frame pointer.
    kRealigned,     // The frame top is stored `top_words` below the frame pointer.
    kSignalFrame,   // The caller's registers are in a ucontext_t near the stack pointer.
    kComplex,       // None of these: each step needs libunwind.
    kRoot,          // The outermost frame of a thread.
    kBeyondRoot,    // The return address that makecontext plants, which belongs to no call.
    kNoTable,       // Code of a file, without unwind information.
    kInferred,      // Worked out from the instructions: see inferred_rule.h.
    kInferredLoad,  // The same, where the frame top is stored on the stack.
    kOpaque,        // No table, and the instructions don't tell.
    kGenerated,     // Code of no file.
  };

  static constexpr unsigned kKindBits = 4;
  static constexpr unsigned kSavedBits = kHasLinkRegister ? 9 : 7;
  static constexpr unsigned kTopBits = kHasLinkRegister ? 19 : 20;
  static constexpr unsigned kBits = kKindBits + kSavedBits + kTopBits;

  Kind kind = kUnknown;
  std::uint32_t top_words = 0;
  std::uint32_t saved_fp_words = 0;  // Below the frame top; 0 if the frame pointer is untouched.

  // Likewise for the return address; 0 if it is in the link register.
  std::uint32_t return_words = kBytesPushedByCall / kWordBytes;

  bool operator==(const Rule&) const = default;

  bool is_inferred() const { return kind == kInferred || kind == kInferredLoad; }
  bool lacks_table() const { return kind == kNoTable || kind == kOpaque || is_inferred(); }

  // As at a function's first instruction.
  bool has_pushed_nothing() const {
    return kind == kFromSp && top_words * kWordBytes == kBytesPushedByCall;
  }

  bool Fits() const { return top_words >> kTopBits == 0 && Unpack(Pack()) == *this; }

  std::uint64_t Pack() const {
    return kind | PackSaved() % (1U << kSavedBits) << kKindBits |
           std::uint64_t{top_words} << (kKindBits + kSavedBits);
  }

  static Rule Unpack(std::uint64_t bits) {
    Rule rule{static_cast<Kind>(bits % (1U << kKindBits)),
              static_cast<std::uint32_t>(bits >> (kKindBits + kSavedBits))};
    rule.UnpackSaved((bits >> kKindBits) % (1U << kSavedBits));
    return rule;
  }

 private:
  // With a link register, the return address lies near either end of a frame, and any frame pointer
  // just below it.
  static constexpr std::uint32_t kSavesFp = 1U << 8U;
  static constexpr std::uint32_t kFromBottom = 1U << 7U;

  std::uint32_t PackSaved() const {
    if constexpr (!kHasLinkRegister) return saved_fp_words;
    const std::uint32_t place =
        return_words < kFromBottom ? return_words : kFromBottom | (top_words - return_words);
    return place | (saved_fp_words != 0 ? kSavesFp : 0);
  }

  void UnpackSaved(std::uint32_t bits) {
    if constexpr (kHasLinkRegister) {
      const std::uint32_t words = bits % kFromBottom;
      return_words = (bits & kFromBottom) != 0 ? top_words - words : words;
      saved_fp_words = (bits & kSavesFp) != 0 ? return_words + 1 : 0;
    } else {
      saved_fp_words = bits;
    }
  }
};

}  // namespace sampler::runtime
