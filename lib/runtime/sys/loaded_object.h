// The loader's view of the program and its libraries, read without its lock. An object may be
// unloaded at any moment, so everything in it is read safely.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "runtime/sys/annotations.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

struct LoadedObject {
  AddressRange range;
  Address link_map = 0;
  Address eh_frame_hdr = 0;

  bool operator==(const LoadedObject&) const = default;
};

// To be called at load. Until then, nothing is found.
void PrepareToFindLoadedObjects();

SAMPLER_SIGNAL_SAFE std::optional<LoadedObject> FindLoadedObject(Address address);

// What was added to the file's addresses.
SAMPLER_SIGNAL_SAFE Address LoadBias(const LoadedObject& object);

// Copies the path that the loader used, which is empty for the program.
SAMPLER_SIGNAL_SAFE void CopyLoadedPath(const LoadedObject& object, std::span<char> path);

// Where its program headers are. Empty if they can't be found.
SAMPLER_SIGNAL_SAFE AddressRange FindProgramHeaders(const LoadedObject& object);

// Where the contents of an ELF note are.
SAMPLER_SIGNAL_SAFE std::optional<AddressRange> FindLoadedNote(const LoadedObject& object,
                                                               std::string_view owner,
                                                               unsigned type);

}  // namespace sampler::runtime
