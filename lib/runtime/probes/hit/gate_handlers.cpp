// What the gates (probes/patch/gates.h) call. Each is flattened, since the linker could take an
// inline function's copy from a folder that uses vector registers.
#include "runtime/probes/hit/open_calls.h"
#include "runtime/probes/hit/watches.h"
#include "runtime/probes/patch/gates.h"
#include "runtime/probes/patch/redirect.h"
#include "runtime/probes/patch/return_thunks.h"
#include "runtime/probes/patch/thunk_callers.h"

namespace sampler::runtime {
namespace {

Address ThunkForCaller(ThreadCalls& thread, Address return_address) {
  return ReturnThunkFor(return_address, [&] {
    ThunkVerdict verdict = ThunkVerdict::kNotNow;
    RunAside(thread, [&] { verdict = JudgeCaller(return_address); });
    return verdict;
  });
}

}  // namespace

[[gnu::flatten]] Address sampler_on_entry(GateFrame& frame) {
  Probe& probe = g_probes.storage[frame.probe];
  if (probe.watch != Watch::kNone) RunWatch(probe.watch, frame);
  if (probe.actions == 0 || DoesOwnWork()) return 0;
  if (probe.called_by_runtime && g_probes.own_code.Contains(frame.return_address) &&
      !ReturnsFromOriginal(frame.return_address)) {
    return 0;
  }
  ThreadCalls* thread = OwnThreadCalls();
  if (thread == nullptr) return 0;

  const CallPlace place{frame.slot(), frame.return_address, frame.frame_pointer()};
  // After a tail call, the thunk of the function that made it will see this one return too.
  if ((probe.actions & kActionsOnReturn) == 0 || IsReturnThunk(frame.return_address)) {
    BeginCall(*thread, probe, place, true);
    return 0;
  }
  DropCallsAt(*thread, frame.slot());  // Any that is still open there was left unseen.
  const Address thunk = ThunkForCaller(*thread, frame.return_address);
  return BeginCall(*thread, probe, place, thunk != 0) ? thunk : 0;
}

[[gnu::flatten]] void sampler_on_return(const GateFrame& frame) {
  if (ThreadCalls* thread = t_thread_calls) EndCallsAt(*thread, frame.slot());
}

void sampler_on_unwind(Address stack_pointer) {
  if (ThreadCalls* thread = t_thread_calls) EndInnermostCallAbove(*thread, stack_pointer);
}

}  // namespace sampler::runtime
