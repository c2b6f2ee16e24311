// All stacks, as one tree: a stack is its innermost location and its caller's stack.
#pragma once

#include <span>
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
  std::vector<Index> stacks;  // One for each frame, outermost first.
  Address innermost = 0;
};

class StackTable {
 public:
  static constexpr Index kIncompleteStack = 0;
  static constexpr Index kUnsampledStack = 1;

  StackTable(const Limits& limits, CodeTable& code, Notes& notes);

  // The stack that has the path's `kept` outermost frames, then `frames` (innermost first).
  Index Continue(StackPath& path, std::size_t kept, std::span<const Address> frames, bool complete,
                 Nanoseconds time);

  Index Add(std::span<const Address> frames, bool complete, Nanoseconds time) {
    StackPath path;
    return Continue(path, 0, frames, complete, time);
  }

  // The stack without its callers: "[incomplete];leaf".
  Index LeafOnly(Index stack) { return LeafOnlyAt(nodes_[stack].location); }

  const StackNode& operator[](Index stack) const { return nodes_[stack]; }
  std::size_t size() const { return nodes_.size(); }

  // Whether the address is in this library.
  bool IsOwnCode(Address address) const { return own_code_.Contains(address); }

 private:
  Index Child(Index parent, Address frame, Nanoseconds time);
  Index LeafOnlyAt(Index location);

  const Limits& limits_;
  CodeTable& code_;
  Notes& notes_;
  AddressRange own_code_;
  InternTable<StackNode> nodes_;
};

}  // namespace sampler::runtime
