#include "runtime/arch/go_exit.h"

#include <sys/mman.h>

#include <array>
#include <cstring>
#include <string_view>

#include "runtime/sys/syscall.h"

extern "C" void sampler_go_exit();  // In jumps.S.

namespace sampler::runtime {
namespace {

// mov 8(%rsp),%edi; mov $SYS_exit_group,%eax; syscall; ret
constexpr std::string_view kGoExit("\x8b\x7c\x24\x08\xb8\xe7\0\0\0\x0f\x05\xc3", 12);

struct [[gnu::packed]] JumpThroughRax {
  std::array<char, 2> load = {'\x48', '\xb8'};
  Address target;
  std::array<char, 2> jump = {'\xff', '\xe0'};
};
static_assert(sizeof(JumpThroughRax) == kGoExit.size());

}  // namespace

void DivertGoExit(Address go_signal_handler) {
  constexpr Address kFunctionAlignment = 16;
  constexpr Address kFarthest = kPageSize;
  for (Address start = go_signal_handler - go_signal_handler % kFunctionAlignment;
       go_signal_handler - start < kFarthest; start -= kFunctionAlignment) {
    const auto code = SafeRead<std::array<char, kGoExit.size()>>(start);
    if (!code || std::string_view(code->data(), code->size()) != kGoExit) continue;
    const Address page = start - start % kPageSize;
    if (Syscall(SYS_mprotect, page, kPageSize, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return;
    const JumpThroughRax jump{.target = AddressOf(&sampler_go_exit)};
    std::memcpy(reinterpret_cast<void*>(start), &jump, sizeof jump);
    Syscall(SYS_mprotect, page, kPageSize, PROT_READ | PROT_EXEC);
    return;
  }
}

}  // namespace sampler::runtime
