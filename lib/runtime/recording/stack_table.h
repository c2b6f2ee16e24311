// All stacks, as one tree: a stack is its innermost location and its caller's stack.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "runtime/recording/code_table.h"

namespace sampler::runtime {

struct StackNode {
  Index parent = kNone;
  Index location = 0;

  bool operator==(const StackNode&) const = default;
};

// A thread's latest stack, so that the next needs work only for the frames that differ.
struct StackPath {
  std::vector<Address> frames;  // Outermost first.
  std::vector<Index> stacks;    // For as many of those as it is known for. It may be cleared.
};

class StackTable {
 public:
  static constexpr Index kIncompleteStack = 0;
  static constexpr Index kUnsampledStack = 1;

  StackTable(const Limits& limits, CodeTable& code);

  // The stack that has the path's `kept` outermost frames, then `frames` (innermost first).
  Index Continue(StackPath& path, std::size_t kept, std::span<const Address> frames, bool complete,
                 Nanoseconds time);

  Index Add(std::span<const Address> frames, bool complete, Nanoseconds time) {
    StackPath path;
    return Continue(path, 0, frames, complete, time);
  }

  // "outer;[incomplete];leaf", for a path without its middle. It lacks the leaf if that is kNone or
  // would take the table above `most` entries, and frames of `outer` if the table is full.
  Index Bridge(Index outer, Index leaf_location, std::size_t most);

  // Whether a path was cut for lack of room, since this was last asked.
  bool TakeOverflow() { return std::exchange(has_overflowed_, false); }

  // Uses the stack and its callers.
  void UsePath(Index stack, Subset& used) const {
    while (used.Use(stack)) stack = nodes_[stack].parent;
  }

  // Forgets all other stacks, and follows the new numbers of the locations.
  void Keep(const Subset& stacks, const Subset& locations);

  const StackNode& operator[](Index stack) const { return nodes_[stack]; }
  std::size_t size() const { return nodes_.size(); }

  // Whether the address is in this library.
  bool IsOwnCode(Address address) const { return own_code_.Contains(address); }

 private:
  Index Child(Index parent, Address frame, Nanoseconds time);
  Index GapBelow(Index stack);

  const Limits& limits_;
  CodeTable& code_;
  AddressRange own_code_;
  InternTable<StackNode> nodes_;
  bool has_overflowed_ = false;
};

}  // namespace sampler::runtime
