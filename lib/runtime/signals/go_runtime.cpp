#include "runtime/signals/go_runtime.h"

#include "runtime/sys/loaded_object.h"

namespace sampler::runtime {

bool IsInGoProgram(Address code) {
  constexpr unsigned kGoBuildIdNote = 4;
  const std::optional<LoadedObject> object = FindLoadedObject(code);
  return object && FindLoadedNote(*object, "Go", kGoBuildIdNote);
}

}  // namespace sampler::runtime
