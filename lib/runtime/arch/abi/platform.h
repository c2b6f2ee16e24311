// Facts about Linux, glibc and libunwind that depend on the CPU.
#pragma once

#include <cstddef>

#define SAMPLER_LIBUNWIND_CPU "x86_64"
// NOLINTNEXTLINE(bugprone-macro-parentheses): A file name.
#define SAMPLER_LIBUNWIND_HEADER <libunwind-x86_64.h>

namespace sampler::runtime {

inline constexpr std::size_t kPageSize = 4096;

// The symbol version of the functions that glibc has always had here.
inline constexpr const char* kFirstGlibcVersion = "GLIBC_2.2.5";

}  // namespace sampler::runtime
