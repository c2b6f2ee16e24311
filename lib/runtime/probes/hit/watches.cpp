#include "runtime/probes/hit/watches.h"

#include <execinfo.h>

#include <algorithm>

#include "runtime/probes/hit/open_calls.h"
#include "runtime/probes/patch/return_thunks.h"
#include "runtime/sampling/thread_record.h"
#include "runtime/sys/pages.h"

namespace sampler::runtime {
namespace {

constinit std::atomic<Address> g_real_backtrace{0};

// Stands in for backtrace(), and leaves out the frames of the return thunks and its own.
int BacktraceWithoutThunks(void** frames, int size) {
  const auto real = reinterpret_cast<decltype(&backtrace)>(g_real_backtrace.load());
  if (size <= 0) return real(frames, size);
  const int room = 2 * std::min(size, INT_MAX / 4) + 2;  // At worst, every other frame is a thunk.
  auto* all = static_cast<void**>(MapPages(room * sizeof(void*)));
  if (all == nullptr) return real(frames, size);
  const int found = real(all, room);
  int depth = 0;
  for (int i = 1; i < found && depth < size; ++i) {
    if (!IsReturnThunk(AddressOf(all[i]))) frames[depth++] = all[i];
  }
  UnmapPages(all, room * sizeof(void*));
  return depth;
}

// The loader runs constructors through _dl_catch_exception, with no place for an exception. The new
// libraries are relocated by then, and it still holds its lock.
void ProbeNewModules(const GateFrame& frame) {
  if (frame.first_argument() != 0 || DoesOwnWork() || g_probes.process == 0) return;
  RunOnStack(g_probes.loader_stack_top, g_probes.probe_new_modules, nullptr);
}

// Where the calls lay that the watched function's caller made before.
AddressRange StackBelow(const GateFrame& frame) {
  constexpr Address kGuessedStackBytes = 256 * base::kKiB;
  const Address top = TopAbove(frame.slot());
  const bool is_known = t_record != nullptr && t_record->stack.Contains(top);
  return {is_known ? t_record->stack.start : top - kGuessedStackBytes, top};
}

}  // namespace

[[gnu::flatten, gnu::noinline]] void RunWatch(Watch watch, GateFrame& frame) {
  ThreadCalls* thread = t_thread_calls;
  switch (watch) {
    case Watch::kNone:
      return;
    case Watch::kLoader:
      return ProbeNewModules(frame);
    case Watch::kLongJump:
      if (thread == nullptr) return;
      return EndCallsIn(*thread, {frame.slot(), LongJumpStackPointer(frame.first_argument())},
                        Frames::kIntact);
    case Watch::kUnwound:
      if (thread == nullptr) return;
      return EndCallsIn(*thread, StackBelow(frame), Frames::kOverwritten);
    case Watch::kReadsCaller:
      // A timed function has jumped here. Its return can no longer be seen.
      if (!IsReturnThunk(frame.return_address)) return;
      frame.return_address = OriginalReturnAddress(frame.return_address);
      if (thread != nullptr) DropCallsAt(*thread, frame.slot());
      return;
    case Watch::kBacktrace:
      g_real_backtrace = frame.DivertTo(AddressOf(&BacktraceWithoutThunks));
      return;
  }
}

}  // namespace sampler::runtime
