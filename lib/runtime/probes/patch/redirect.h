// Sends the calls of a named function to a replacement of ours, from whichever module they come.
// No register is saved: the replacement is an ordinary function, and gets the way to the original
// as one more argument.
//
//   int CountedUnlock(pthread_mutex_t* mutex, int (*original)(pthread_mutex_t*)) {
//     ++t_unlocks;
//     return original(mutex);
//   }
//   AddRedirect(RedirectTo("pthread_mutex_unlock", CountedUnlock));  // probes/setup/redirects.h
//
// A replacement runs from the moment of the patch, for good: in our own calls (DoesOwnWork), in
// signal handlers, and in children that aren't profiled. It must not be noexcept if the original
// may throw or be cancelled. A user's probe on the function comes first, so the replacement's
// return address may be a thunk's (OriginalReturnAddress).
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "runtime/sys/safe_read.h"

// Marks a function that calls an original and goes on afterwards. The original may end in a jump to
// a probed function of glibc, which would otherwise take that for a call of our own and not count
// it. It doesn't work on templates or lambdas.
#define SAMPLER_CALLS_ORIGINAL __attribute__((section("sampler_calls_original"), noinline))

// The linker's marks around those functions. Null if there are none.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const char __start_sampler_calls_original[],
    __stop_sampler_calls_original[];

namespace sampler::runtime {

inline bool ReturnsFromOriginal(Address return_address) {
  return return_address >= AddressOf(__start_sampler_calls_original) &&
         return_address < AddressOf(__stop_sampler_calls_original);
}

inline constexpr std::size_t kArgumentRegisters = 6;

// What became of one definition of a function. The texts last only for the report.
struct RedirectOutcome {
  std::string_view symbol;
  std::string_view module;  // Empty if nothing at all can be patched in this process.
  AddressRange function;
  std::string_view problem;  // Empty if its calls are redirected.
  bool is_alias = false;     // It is the code of an earlier redirect, whose replacement gets them.
};

// A test that the stub makes by itself. Calls that pass it go straight on to the original.
struct Shortcut {
  enum Kind {
    kNone,
    kCountDown,         // The argument and 1 are taken from a counter, which had that much.
    kCountDownProduct,  // Likewise, the product of the argument and the next.
    kUnmarked,          // The argument's byte in a table of marks is 0.
  };

  // Neighbouring addresses have neighbouring marks, and so share lines of the cache.
  static constexpr std::size_t kMarkCount = 65536;
  static constexpr int kMarkShift = 4;
  static constexpr std::size_t MarkOf(Address address) {
    return (address >> kMarkShift) % kMarkCount;
  }

  Kind kind = kNone;
  std::size_t argument = 0;

  // The marks, or the calling thread's copy of a 64-bit initial-exec thread_local.
  const void* data = nullptr;
};

struct Redirect {
  std::string_view symbol;            // Mangled, without a version: all versions are redirected.
  Address replacement = 0;            // 0 only has the function reported.
  std::size_t original_argument = 0;  // Its index among the replacement's.

  // For a function that leaves no register free: where to store the way to the original. Only the
  // first definition is redirected then.
  Address* original = nullptr;

  Shortcut shortcut;

  // By file name, as "libc.so.6". Null for all modules but this library.
  bool (*wants_module)(std::string_view name) = nullptr;
  bool takes_local_symbols = false;

  // Called for each definition whenever its module is loaded, as OwnWork, with signals blocked and
  // by one thread at a time. Not called for a function that no module defines.
  void (*report)(const RedirectOutcome&) = nullptr;
};

template <typename... Arguments>
inline constexpr bool kFitArgumentRegisters = sizeof...(Arguments) <= kArgumentRegisters &&
                                              ((std::is_integral_v<Arguments> ||
                                                std::is_pointer_v<Arguments>)&&...);

// The last of the replacement's arguments is the original.
template <typename Result, typename... Arguments>
Redirect RedirectTo(std::string_view symbol, Result (*replacement)(Arguments...)) {
  static_assert(sizeof...(Arguments) > 0 && kFitArgumentRegisters<Arguments...>);
  return {.symbol = symbol,
          .replacement = reinterpret_cast<Address>(replacement),
          .original_argument = sizeof...(Arguments) - 1};
}

// The replacement has just the function's arguments, and finds the original in `original`.
template <typename Function>
Redirect RedirectTo(std::string_view symbol, Function* replacement, Address& original) {
  return {.symbol = symbol,
          .replacement = reinterpret_cast<Address>(replacement),
          .original = &original};
}

}  // namespace sampler::runtime
