#include "runtime/recording/stack_table.h"

#include <algorithm>

#include "runtime/unwind/syscall_gates.h"

namespace sampler::runtime {
namespace {

// In a path: the table had no room for this frame or one above it.
constexpr Index kNoRoom = -2;

}  // namespace

StackTable::StackTable(const Limits& limits, CodeTable& code, Notes& notes)
    : limits_(limits),
      code_(code),
      notes_(notes),
      own_code_(FindLoadedObject(AddressOf(&kNoRoom)).value_or(LoadedObject{}).range) {
  nodes_.Intern({kNone, CodeTable::kIncompleteLocation});
  nodes_.Intern({kNone, CodeTable::kUnsampledLocation});
}

Index StackTable::Continue(StackPath& path, std::size_t kept, std::span<const Address> frames,
                           bool complete, Nanoseconds time) {
  path.stacks.resize(kept);
  Index stack = kept > 0 ? path.stacks.back() : complete ? kNone : kIncompleteStack;
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    // Our interposers and glibc's gates are no part of the host's call paths.
    if (!IsOwnCode(*frame) && !IsInSyscallGate(*frame)) stack = Child(stack, *frame, time);
    path.stacks.push_back(stack);
    path.innermost = *frame;
  }
  // But time spent in an interposer is shown as ours.
  if (IsOwnCode(path.innermost)) stack = Child(stack, path.innermost, time);

  if (stack != kNoRoom) return stack == kNone ? kIncompleteStack : stack;
  notes_.Add("memory-cap-stacks",
             "The memory cap was reached: later call paths keep only their innermost function. "
             "Totals are exact. Raise SAMPLER_MEMORY for more detail.");
  const auto leaf = std::find_if_not(frames.begin(), frames.end(), IsInSyscallGate);
  return LeafOnlyAt(code_.LocationAt(leaf != frames.end() ? *leaf : path.innermost, time));
}

Index StackTable::Child(Index parent, Address frame, Nanoseconds time) {
  if (parent == kNoRoom) return kNoRoom;
  const Index location = code_.LocationAt(frame, time);
  if (location == kNone) return kNoRoom;
  // The last eighth of the table is kept for stacks of one frame.
  const Index stack = nodes_.Intern({parent, location}, limits_.stacks - limits_.stacks / 8);
  return stack == kNone ? kNoRoom : stack;
}

Index StackTable::LeafOnlyAt(Index location) {
  if (location == kNone || location == CodeTable::kIncompleteLocation) return kIncompleteStack;
  if (location == CodeTable::kUnsampledLocation) return kUnsampledStack;
  const Index stack = nodes_.Intern({kIncompleteStack, location}, limits_.stacks);
  return stack == kNone ? kIncompleteStack : stack;
}

}  // namespace sampler::runtime
