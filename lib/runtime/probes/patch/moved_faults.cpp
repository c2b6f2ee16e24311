#include "runtime/probes/patch/moved_faults.h"

#include <array>
#include <atomic>

#include "runtime/arch/registers.h"
#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/moved_code.h"
#include "runtime/signals/dispositions.h"

namespace sampler::runtime {
namespace {

constinit std::array<std::atomic<SignalHandler>, kHighestSignal + 1> g_host_fault_handlers{};

Address& ProgramCounterIn(void* context) {
  return *reinterpret_cast<Address*>(AddressOf(context) + OffsetInContext(kPc));
}

// A handler that steps over the faulting instruction may land among the overwritten bytes.
Address PlaceToResume(Address wanted, std::span<const MovedCode> from_fault) {
  if (wanted - from_fault.front().original >= kJumpBytes) return wanted;
  for (const MovedCode& code : from_fault.first(std::min(from_fault.size(), kJumpBytes))) {
    if (code.original == wanted) return code.start;
  }
  return wanted;
}

// Runs in the place of the host's handler, on its stack. That may throw or jump through here.
SAMPLER_SIGNAL_SAFE void HandleAtOriginal(int signal, siginfo_t* info, void* context) {
  Address& pc = ProgramCounterIn(context);
  const Address fault = pc;
  const std::span<const MovedCode> moved = MovedCodeFrom(fault);
  const Address original = moved.front().original;
  pc = original;
  if (AddressOf(info->si_addr) == fault) info->si_addr = reinterpret_cast<void*>(original);
  g_host_fault_handlers[signal].load()(signal, info, context);
  pc = pc == original ? fault : PlaceToResume(pc, moved);
}

SAMPLER_SIGNAL_SAFE SignalHandler ChooseFaultHandler(const SignalFrame& frame, SignalHandler host) {
  const bool was_sent = frame.info->si_code <= 0;
  if (was_sent || MovedCodeFrom(ProgramCounterIn(frame.context)).empty()) return host;
  g_host_fault_handlers[frame.signal] = host;
  return HandleAtOriginal;
}

}  // namespace

void ShowFaultsAtOriginalCode() { g_choose_fault_handler = ChooseFaultHandler; }

}  // namespace sampler::runtime
