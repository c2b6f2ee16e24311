#include "runtime/recording/stack_table.h"

#include <algorithm>

#include "runtime/arch/machine_code.h"
#include "runtime/unwind/stack_walker.h"
#include "runtime/unwind/syscall_gates.h"

namespace sampler::runtime {
namespace {

constexpr Index kNoRoom = -2;

// The last part of the table is kept for paths that were cut, and the last of that for their gaps.
constexpr std::size_t kCutPathsDivisor = 8;
constexpr std::size_t kGapsDivisor = 16;

// A function such as read leaves no frame if it jumps to its gate, which then stands for it.
Address FrameToShow(const std::vector<Address>& frames, std::size_t depth) {
  if (depth == 0 || !IsInSyscallGate(frames[depth])) return frames[depth];
  return CalleeOnWayToGate(frames[depth - 1]).value_or(frames[depth]);
}

}  // namespace

StackTable::StackTable(const Limits& limits, CodeTable& code)
    : limits_(limits),
      code_(code),
      own_code_(FindLoadedObject(AddressOf(&kNoRoom)).value_or(LoadedObject{}).range) {
  nodes_.Intern({kNone, CodeTable::kIncompleteLocation});
  nodes_.Intern({kNone, CodeTable::kUnsampledLocation});
}

Index StackTable::Continue(StackPath& path, std::size_t kept, std::span<const Address> frames,
                           bool complete, Nanoseconds time) {
  path.frames.resize(kept);
  path.frames.insert(path.frames.end(), frames.rbegin(), frames.rend());
  path.stacks.resize(std::min(kept, path.stacks.size()));
  if (path.frames.empty()) return kIncompleteStack;
  const Index root = complete ? kNone : kIncompleteStack;
  const auto deepest = [&] { return path.stacks.empty() ? root : path.stacks.back(); };
  Index stack = deepest();
  while (stack != kNoRoom && path.stacks.size() < path.frames.size()) {
    const Address frame = FrameToShow(path.frames, path.stacks.size());
    // Our interposers and glibc's gates are no part of the host's call paths.
    if (!IsOwnCode(frame) && !IsInSyscallGate(frame)) stack = Child(stack, frame, time);
    if (stack != kNoRoom) path.stacks.push_back(stack);
  }
  // But time spent in an interposer is shown as ours.
  if (IsOwnCode(path.frames.back())) stack = Child(stack, path.frames.back(), time);
  if (stack != kNoRoom) return stack == kNone ? kIncompleteStack : stack;

  has_overflowed_ = true;
  const auto leaf = std::find_if_not(path.frames.rbegin(), path.frames.rend(), IsInSyscallGate);
  return Bridge(deepest(), leaf != path.frames.rend() ? code_.LocationAt(*leaf, time) : kNone,
                limits_.stacks - limits_.stacks / kGapsDivisor);
}

Index StackTable::Child(Index parent, Address frame, Nanoseconds time) {
  if (parent == kNoRoom) return kNoRoom;
  const Index location =
      frame == kUnknownFrame ? CodeTable::kIncompleteLocation : code_.LocationAt(frame, time);
  if (location == kNone) return kNoRoom;
  const Index stack =
      nodes_.Intern({parent, location}, limits_.stacks - limits_.stacks / kCutPathsDivisor);
  return stack == kNone ? kNoRoom : stack;
}

Index StackTable::Bridge(Index outer, Index leaf_location, std::size_t most) {
  const Index gap = GapBelow(outer);
  if (leaf_location == kNone || leaf_location == CodeTable::kIncompleteLocation) return gap;
  const Index stack = nodes_.Intern({gap, leaf_location}, most);
  return stack == kNone ? gap : stack;
}

Index StackTable::GapBelow(Index stack) {
  for (; stack != kNone; stack = nodes_[stack].parent) {
    if (nodes_[stack].location == CodeTable::kIncompleteLocation) return stack;
    const Index gap = nodes_.Intern({stack, CodeTable::kIncompleteLocation}, limits_.stacks);
    if (gap != kNone) return gap;
  }
  return kIncompleteStack;
}

void StackTable::Keep(const Subset& stacks, const Subset& locations) {
  nodes_.Keep(stacks);
  nodes_.ChangeEach([&](StackNode& node) {
    node = {stacks[node.parent], locations[node.location]};
  });
}

}  // namespace sampler::runtime
