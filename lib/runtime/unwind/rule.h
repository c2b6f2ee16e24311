#pragma once

#include <cstdint>

namespace sampler::runtime {

// How to get from a frame to its caller's. The "frame top" is the stack pointer from before the
// call (DWARF's CFA); the return address lies in the word below it.
struct Rule {
  enum Kind : std::uint8_t {
    kUnknown,       // Not in the cache, or libunwind is busy.
    kFromSp,        // The frame top is `top_words` above the stack pointer.
    kFromFp,        // The frame top is `top_words` above the frame pointer.
    kRealigned,     // The frame top is stored `top_words` below the frame pointer.
    kSignalFrame,   // The caller's registers are in a ucontext_t at the stack pointer.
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
  static constexpr unsigned kSavedFpBits = 7;
  static constexpr unsigned kTopBits = 20;
  static constexpr unsigned kBits = kKindBits + kSavedFpBits + kTopBits;

  Kind kind = kUnknown;
  std::uint32_t top_words = 0;
  std::uint32_t saved_fp_words = 0;  // Below the frame top; 0 if the frame pointer is untouched.

  bool is_inferred() const { return kind == kInferred || kind == kInferredLoad; }
  bool lacks_table() const { return kind == kNoTable || kind == kOpaque || is_inferred(); }

  bool Fits() const { return top_words >> kTopBits == 0 && saved_fp_words >> kSavedFpBits == 0; }

  std::uint64_t Pack() const {
    return kind | saved_fp_words << kKindBits | top_words << (kKindBits + kSavedFpBits);
  }

  static Rule Unpack(std::uint64_t bits) {
    return {static_cast<Kind>(bits % (1U << kKindBits)),
            static_cast<std::uint32_t>(bits >> (kKindBits + kSavedFpBits)),
            static_cast<std::uint32_t>((bits >> kKindBits) % (1U << kSavedFpBits))};
  }
};

}  // namespace sampler::runtime
