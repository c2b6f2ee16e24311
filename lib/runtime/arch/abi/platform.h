// Facts about Linux, glibc and libunwind that depend on the CPU.
#pragma once

#include <unistd.h>

#include <compare>
#include <cstddef>

#if defined(__x86_64__)
#define SAMPLER_LIBUNWIND_CPU "x86_64"
// NOLINTNEXTLINE(bugprone-macro-parentheses): A file name.
#define SAMPLER_LIBUNWIND_HEADER <libunwind-x86_64.h>
#else
#define SAMPLER_LIBUNWIND_CPU "aarch64"
// NOLINTNEXTLINE(bugprone-macro-parentheses): A file name.
#define SAMPLER_LIBUNWIND_HEADER <libunwind-aarch64.h>
#endif

namespace sampler::runtime {

struct KernelVersion {
  int major = 0;
  int minor = 0;

  auto operator<=>(const KernelVersion&) const = default;
};

inline constexpr std::size_t kSmallestPageBytes = 4096;

#if defined(__x86_64__)

inline constexpr std::size_t kLargestPageBytes = kSmallestPageBytes;

// What the kernel demands of an alternate signal stack. glibc's MINSIGSTKSZ is larger.
inline constexpr std::size_t kSmallestAlternateStack = 2048;

// Earlier ones may raise a CPU timer's signal inside a system call, which then ends early.
inline constexpr KernelVersion kFirstKernelWithQuietTimers{5, 9};

// The symbol versions of the functions that glibc has always had here, and of two later ones.
inline constexpr const char* kFirstGlibcVersion = "GLIBC_2.2.5";
inline constexpr const char* kVersionOfFxstatat = "GLIBC_2.4";
inline constexpr const char* kVersionOfPosixSpawn = "GLIBC_2.15";
#define SAMPLER_VERSION_OF_TIMER_CREATE "GLIBC_2.3.3"

#else

inline constexpr std::size_t kLargestPageBytes = 65536;
inline constexpr std::size_t kSmallestAlternateStack = 5120;
inline constexpr KernelVersion kFirstKernelWithQuietTimers{5, 16};
inline constexpr const char* kFirstGlibcVersion = "GLIBC_2.17";
inline constexpr const char* kVersionOfFxstatat = kFirstGlibcVersion;
inline constexpr const char* kVersionOfPosixSpawn = kFirstGlibcVersion;
#define SAMPLER_VERSION_OF_TIMER_CREATE "GLIBC_2.17"

#endif

// These three are signal-safe.
inline std::size_t PageBytes() {
  return kLargestPageBytes == kSmallestPageBytes ? kSmallestPageBytes : getpagesize();
}
inline std::size_t RoundDownToPage(std::size_t bytes) { return bytes & ~(PageBytes() - 1); }
inline std::size_t RoundUpToPage(std::size_t bytes) {
  return RoundDownToPage(bytes + PageBytes() - 1);
}

}  // namespace sampler::runtime
