#include "runtime/sys/per_process.h"

#include <algorithm>
#include <cstddef>

// The linker defines these.
extern "C" std::byte __start_sampler_per_process[];
extern "C" std::byte __stop_sampler_per_process[];

namespace sampler::runtime {

void RenewPerProcessState() {
  std::fill(__start_sampler_per_process, __stop_sampler_per_process, std::byte{0});
}

}  // namespace sampler::runtime
