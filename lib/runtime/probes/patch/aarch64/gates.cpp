#include "runtime/probes/patch/gates.h"

#include <sys/auxv.h>

#include <csetjmp>

extern "C" {
bool sampler_has_sve = false;
}

namespace sampler::runtime {
namespace {

constexpr std::size_t kStackPointerInJumpBuffer = 13;

constinit Address g_pointer_guard = 0;

// glibc doesn't export it, but it shows in a jump buffer whose stack pointer is known.
[[gnu::noinline]] Address FindPointerGuard() {
  std::jmp_buf buffer;
  _setjmp(buffer);
  Address sp = 0;
  asm volatile("mov %0, sp" : "=r"(sp));
  return buffer[0].__jmpbuf[kStackPointerInJumpBuffer] ^ sp;
}

}  // namespace

void PrepareGates() {
  constexpr unsigned long kSveCapability = 1UL << 22U;
  sampler_has_sve = (getauxval(AT_HWCAP) & kSveCapability) != 0;
  g_pointer_guard = FindPointerGuard();
}

Address ResolveIndirectFunction(Address resolver) {
  constexpr std::uint64_t kHasSecondArgument = std::uint64_t{1} << 62U;
  const std::array<std::uint64_t, 3> capabilities = {sizeof capabilities, getauxval(AT_HWCAP),
                                                     getauxval(AT_HWCAP2)};
  const auto resolve = reinterpret_cast<Address (*)(std::uint64_t, const void*)>(resolver);
  return resolve(getauxval(AT_HWCAP) | kHasSecondArgument, capabilities.data());
}

Address LongJumpStackPointer(Address jump_buffer) {
  return reinterpret_cast<const Address*>(jump_buffer)[kStackPointerInJumpBuffer] ^ g_pointer_guard;
}

}  // namespace sampler::runtime
