// The hooks that compiled code calls: those of -finstrument-functions, -pg and -fsanitize=address.
#include <unistd.h>

#include "format/settings.h"
#include "runtime/probes/hit/instrumented.h"
#include "runtime/session/startup.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {

SAMPLER_EXPORT void __cyg_profile_func_enter(void* function, void* call_site) noexcept {
  if (g_follows_instrumented.load(std::memory_order_relaxed)) {
    const auto* frame = static_cast<const Address*>(__builtin_frame_address(0));
    EnterInstrumented(AddressOf(function),
                      {.mark = AddressOf(SAMPLER_FRAME_TOP()),
                       .return_address = AddressOf(__builtin_return_address(0)),
                       .frame_pointer = *frame});
  }
  Real().__cyg_profile_func_enter(function, call_site);
}

SAMPLER_EXPORT void __cyg_profile_func_exit(void* function, void* call_site) noexcept {
  if (g_follows_instrumented.load(std::memory_order_relaxed))
    LeaveInstrumented(AddressOf(function));
  Real().__cyg_profile_func_exit(function, call_site);
}

// GCC's AddressSanitizer would end the host for not being the first library. It needs that only to
// replace malloc, which we don't.
SAMPLER_EXPORT const char* __asan_default_options() noexcept { return "verify_asan_link_order=0"; }

// Every library calls this before its constructors, if it is defined. A preloaded library's own
// constructor comes last, and probes would miss the calls that the others make.
SAMPLER_EXPORT void __gmon_start__() noexcept {
  static constinit bool has_looked = false;
  if (!std::exchange(has_looked, true) && format::AsksForProbes(environ)) StartProfiling();
}

}  // namespace sampler::runtime
