// Books the calls that threads have kept, and learns the names of the probes.
#pragma once

#include <set>
#include <string>

#include "runtime/probes/hit/kept_calls.h"
#include "runtime/recording/recording.h"

namespace sampler::runtime {

class CallReader {
 public:
  explicit CallReader(Recording& recording) : recording_(recording) {}

  // `thread` is the ledger's index for the sheet's thread.
  void Read(const Sheet& sheet, Index thread);

  // Must come before a new probe's module can be unloaded and forgotten.
  void LocateNewProbes();

 private:
  void Book(const KeptCall& call, std::span<const Address> frames, Index thread);

  Recording& recording_;
  std::set<std::string> located_modules_;
};

}  // namespace sampler::runtime
