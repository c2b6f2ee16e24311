#include "runtime/counters/sampled_passes.h"

#include <bit>

namespace sampler::runtime {
namespace {

using EndedPassWords = std::array<std::uint64_t, sizeof(EndedPass) / sizeof(std::uint64_t)>;

}  // namespace

void SampledPasses::Add(Timed of, Ticks length) {
  if (length <= 0) return;
  if (!ring_.Push(std::bit_cast<EndedPassWords>(EndedPass{of, Now(), length}), {})) {
    g_lost_passes = true;
  }
}

void SampledPasses::Take(const std::function<void(const EndedPass&)>& visit) {
  EndedPassWords words{};
  for (std::size_t count = ring_.size() / words.size(); count > 0; --count) {
    ring_.Pop(words);
    visit(std::bit_cast<EndedPass>(words));
  }
}

}  // namespace sampler::runtime
