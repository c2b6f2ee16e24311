#include "runtime/sys/real_functions.h"

#include <atomic>

namespace sampler::runtime {
namespace {

constinit RealFunctions g_real_functions{};
constinit std::uintptr_t g_main_stack_top = 0;
constinit std::atomic<bool> g_real_functions_found{false};

// Threads that race here store the same values.
[[gnu::noinline]] void FindRealFunctions() {
#define SAMPLER_FIND_REAL(name) \
  g_real_functions.name = reinterpret_cast<decltype(RealFunctions::name)>(dlsym(RTLD_NEXT, #name));
  SAMPLER_REAL_FUNCTIONS(SAMPLER_FIND_REAL)
#undef SAMPLER_FIND_REAL
  // Looked up, since linking to it would make the loader a dependency of ours.
  g_main_stack_top = *static_cast<std::uintptr_t*>(dlsym(RTLD_DEFAULT, "__libc_stack_end"));
  g_real_functions_found.store(true, std::memory_order_release);
}

}  // namespace

[[gnu::noinline]] const RealFunctions& Real() {
  if (!g_real_functions_found.load(std::memory_order_acquire)) FindRealFunctions();
  return g_real_functions;
}

std::uintptr_t MainStackTop() {
  Real();
  return g_main_stack_top;
}

}  // namespace sampler::runtime
