// What functions' code and tables say of their calls. A thread that waits needs the same at each
// look, so it is remembered. For the collector, on a CPU with a link register.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

class CallFacts {
 public:
  // The starts of the functions that may be running after a call, with no frame between.
  struct Reach {
    std::vector<Address> functions;
    bool is_open = false;  // There may be others.
  };

  // A frame, in bytes from its stack pointer.
  struct Extent {
    std::size_t return_address_at = 0;
    std::size_t top_at = 0;
  };

  struct Call {
    Address return_address = 0;
    bool is_indirect = false;
    bool saves_fp = false;
    std::optional<Extent> frame;  // Empty if its size varies.
  };

  // What it returns lasts until it is called again.
  static CallFacts& Current();

  // Empty if there is no table for it.
  AddressRange FunctionAt(Address code);

  const Reach& ReachOf(Address target);

  // The function's calls that lead to the leaf, or if there are none, those that may.
  const std::vector<Call>& CallsOf(Address leaf, Address function);

  // The frame of the function that makes this call, as it is then. Empty if its size varies.
  std::optional<Extent> FrameAt(Address return_address);

 private:
  void Include(Address code, Reach& reach);

  bool is_spoiled_ = false;  // Something was worked out while the unwinder was busy.
  std::uint32_t unload_count_ = 0;
  std::map<Address, AddressRange> functions_;
  std::map<Address, std::optional<Extent>> frames_;
  std::map<Address, Reach> reaches_;
  std::map<std::pair<Address, Address>, std::vector<Call>> calls_;
};

}  // namespace sampler::runtime
