#include "runtime/arch/go_exit.h"

#include <sys/mman.h>

#include <array>
#include <cstring>
#include <string_view>

#include "runtime/sys/syscall.h"

extern "C" void sampler_go_exit();  // In jumps.S.

namespace sampler::runtime {
namespace {

#if defined(__x86_64__)

// mov 8(%rsp),%edi; mov $SYS_exit_group,%eax; syscall; ret
constexpr std::string_view kGoExit("\x8b\x7c\x24\x08\xb8\xe7\0\0\0\x0f\x05\xc3", 12);

struct [[gnu::packed]] FarJump {
  std::array<char, 2> load = {'\x48', '\xb8'};
  Address target;
  std::array<char, 2> jump = {'\xff', '\xe0'};
};

#else

// ldrsw x0, [sp, 8]; mov x8, SYS_exit_group; svc 0; ret
constexpr std::string_view kGoExit("\xe0\x0b\x80\xb9\xc8\x0b\x80\xd2\x01\0\0\xd4\xc0\x03\x5f\xd6",
                                   16);

struct FarJump {
  std::uint32_t load = 0x58000050;  // ldr x16, target
  std::uint32_t jump = 0xd61f0200;  // br x16
  Address target;
};

#endif

static_assert(sizeof(FarJump) == kGoExit.size());

}  // namespace

void DivertGoExit(Address go_signal_handler) {
  constexpr Address kFunctionAlignment = 16;
  constexpr Address kFarthest = 4096;
  for (Address start = go_signal_handler - go_signal_handler % kFunctionAlignment;
       go_signal_handler - start < kFarthest; start -= kFunctionAlignment) {
    const auto code = SafeRead<std::array<char, kGoExit.size()>>(start);
    if (!code || std::string_view(code->data(), code->size()) != kGoExit) continue;
    const Address page = RoundDownToPage(start);
    if (Syscall(SYS_mprotect, page, PageBytes(), PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return;
    const FarJump jump{.target = AddressOf(&sampler_go_exit)};
    std::memcpy(reinterpret_cast<void*>(start), &jump, sizeof jump);
    __builtin___clear_cache(reinterpret_cast<char*>(start),
                            reinterpret_cast<char*>(start + sizeof jump));
    Syscall(SYS_mprotect, page, PageBytes(), PROT_READ | PROT_EXEC);
    return;
  }
}

}  // namespace sampler::runtime
