# Sets SAMPLER_CPU, which names the folders of code for one CPU. The compiler is asked, since
# CMAKE_SYSTEM_PROCESSOR is the kernel's, also for a 32-bit system on a 64-bit one.
include(CheckSymbolExists)

check_symbol_exists(__x86_64__ "" SAMPLER_IS_X86_64)
check_symbol_exists(__AARCH64EL__ "" SAMPLER_IS_AARCH64)
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND SAMPLER_IS_X86_64)
  set(SAMPLER_CPU x86_64)
elseif(CMAKE_SIZEOF_VOID_P EQUAL 8 AND SAMPLER_IS_AARCH64)
  set(SAMPLER_CPU aarch64)
else()
  message(FATAL_ERROR
    "Sampler runs on x86-64 and on little-endian aarch64, with 64-bit pointers, and "
    "${CMAKE_C_COMPILER} builds for something else. The library reads registers, signal frames and "
    "machine code, which takes a port for each CPU: see lib/runtime/arch.")
endif()
