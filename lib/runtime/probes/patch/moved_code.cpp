#include "runtime/probes/patch/moved_code.h"

#include <algorithm>

#include "runtime/probes/patch/return_thunks.h"
#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {
namespace {

constinit std::atomic<const MovedCodeTable*> g_moved_code{nullptr};

Address OriginalInstruction(Address pc) {
  const std::span<const MovedCode> moved = MovedCodeFrom(pc);
  return moved.empty() ? pc : moved.front().original;
}

SAMPLER_SIGNAL_SAFE void UndoProbes(Registers& frame, bool& interrupted) {
  const Address pc = frame.Get(kPc);
  if (IsReturnThunk(pc)) {
    if (pc % kThunkBytes >= kThunkPushedAt) frame.Set(kSp, frame.Get(kSp) + kWordBytes);
    frame.Set(kPc, OriginalReturnAddress(pc));
    interrupted = false;
  } else if (interrupted) {
    frame.Set(kPc, OriginalInstruction(pc));
  }
}

}  // namespace

std::span<const MovedCode> MovedCodeFrom(Address pc) {
  for (const MovedCodeTable* table = g_moved_code; table != nullptr; table = table->next) {
    const auto moved = std::partition_point(table->entries.begin(), table->entries.end(),
                                            [&](const MovedCode& code) { return code.end <= pc; });
    const bool found = moved != table->entries.end() && moved->start <= pc;
    if (found && table->loaded) return {moved, table->entries.end()};
  }
  return {};
}

void PublishMovedCode(MovedCodeTable& table) {
  table.next = g_moved_code;
  g_moved_code = &table;
  g_undo_probes = UndoProbes;
}

}  // namespace sampler::runtime
