#include "runtime/probes/patch/return_thunks.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <string_view>

#include "runtime/arch/shadow_stack.h"
#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/code_memory.h"
#include "runtime/probes/patch/gates.h"
#include "runtime/probes/patch/stubs.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

static_assert(sizeof sampler_return_thunks.code == 0x80000, "THUNK_AREA_BYTES in gates.S");

// libunwind, in the role of libgcc, stores a handler's address over the return address that it
// found, and a thunk has only its constant to offer.
bool LibunwindThrowsExceptions() {
  Dl_info unwinder{};
  void* raise = FindOptionalSymbol(RTLD_DEFAULT, "_Unwind_RaiseException");
  return raise != nullptr && dladdr(raise, &unwinder) != 0 &&
         std::string_view(unwinder.dli_fname).find("libunwind.so.8") != std::string_view::npos;
}

}  // namespace

const char* WriteReturnThunks() {
  if (HasHardwareShadowStack()) return "the CPU's shadow stack forbids replacing return addresses";
  constexpr Address kHighestAddressBit = Address{1} << (kAddressBits - 1);
  if (WithoutSignature(kHighestAddressBit) == 0) {
    return "this kernel's signatures of return addresses are too wide for a thunk's unwind table";
  }
  if (LibunwindThrowsExceptions()) return "libunwind.so.8 handles this program's exceptions";
  const auto start = reinterpret_cast<Address>(sampler_return_thunks.code);
  for (std::size_t i = 0; i < kThunkCount; ++i) {
    CodeBuffer thunk(start + i * kThunkBytes);
    AddReturnThunk(AddressOf(&sampler_return_thunks.owners[i]), thunk);
    Install(thunk);
  }
  const bool executable =
      Protect({start, start + sizeof sampler_return_thunks.code}, PROT_READ | PROT_EXEC);
  return executable ? nullptr : "this process may not create executable memory";
}

// The unwinder calls this for each thunk, once while it searches and once when it passes. The
// constants are those of <unwind.h>, where libunwind installs a header of its own.
extern "C" int sampler_thunk_personality(int /*version*/, int actions) {
  constexpr int kCleanupPhase = 2;
  constexpr int kContinueUnwinding = 8;
  if ((actions & kCleanupPhase) != 0) {
    sampler_on_unwind(reinterpret_cast<Address>(__builtin_frame_address(0)));
  }
  return kContinueUnwinding;
}

}  // namespace sampler::runtime
