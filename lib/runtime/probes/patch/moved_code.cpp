#include "runtime/probes/patch/moved_code.h"

#include <algorithm>

#include "runtime/probes/patch/return_thunks.h"
#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {
namespace {

constinit std::atomic<const MovedCodeTable*> g_moved_code{nullptr};

Address OriginalInstruction(Address pc) {
  for (const MovedCodeTable* table = g_moved_code; table != nullptr; table = table->next) {
    const auto moved = std::partition_point(table->entries.begin(), table->entries.end(),
                                            [&](const MovedCode& code) { return code.end <= pc; });
    const bool found = moved != table->entries.end() && moved->start <= pc;
    if (found && table->loaded) return moved->original;
  }
  return pc;
}

SAMPLER_SIGNAL_SAFE void UndoProbes(Registers& frame, bool& interrupted) {
  const Address pc = frame.Get(kRip);
  if (IsReturnThunk(pc)) {
    if (pc % kThunkBytes >= kThunkPushedAt) frame.Set(kRsp, frame.Get(kRsp) + kWordBytes);
    frame.Set(kRip, OriginalReturnAddress(pc));
    interrupted = false;
  } else if (interrupted) {
    frame.Set(kRip, OriginalInstruction(pc));
  }
}

}  // namespace

void PublishMovedCode(MovedCodeTable& table) {
  table.next = g_moved_code;
  g_moved_code = &table;
  g_undo_probes = UndoProbes;
}

}  // namespace sampler::runtime
