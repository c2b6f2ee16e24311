#include "runtime/probes/patch/moved_code.h"

#include <algorithm>

#include "runtime/probes/patch/return_thunks.h"
#include "runtime/probes/patch/stubs.h"
#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {
namespace {

constinit std::atomic<const MovedCodeTable*> g_moved_code{nullptr};

SAMPLER_SIGNAL_SAFE void UndoProbes(Registers& frame, bool& interrupted) {
  const Address pc = frame.Get(kPc);
  if (IsReturnThunk(pc)) {
    frame.Set(kSp, frame.Get(kSp) + BytesPushedByThunk(pc));
    frame.Set(kPc, OriginalReturnAddress(pc));
    interrupted = false;
  } else if (interrupted) {
    const std::span<const MovedCode> moved = MovedCodeFrom(pc);
    if (moved.empty()) return;
    frame.Set(kSp, frame.Get(kSp) + BytesPushedByStub(moved.front().start, pc));
    frame.Set(kPc, moved.front().original);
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
