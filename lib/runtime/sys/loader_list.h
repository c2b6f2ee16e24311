// The loader's list of objects, which debuggers read too. It stands in for _dl_find_object before
// glibc 2.35. It is read safely and without the loader's lock, and leaves out dlmopen's namespaces.
#pragma once

#include <optional>
#include <vector>

#include "runtime/sys/loaded_object.h"

namespace sampler::runtime {

// To be called at load.
void FindLoaderList();

SAMPLER_SIGNAL_SAFE std::optional<LoadedObject> FindInLoaderList(Address address);

// To be called after dlclose.
void NoteLoaderListShrank();

std::vector<LoadedObject> ListLoadedObjects();

}  // namespace sampler::runtime
