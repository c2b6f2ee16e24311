#include "analysis/views/run/system_shares.h"

#include <algorithm>
#include <map>

#include "analysis/profile/stacks.h"
#include "analysis/profile/thread_state.h"
#include "analysis/render/sheet.h"

namespace sampler {
namespace {

constexpr Nanoseconds kFewestSamples = 10;

class ModeTimes {
 public:
  // Once for each mode, and with null for the time of an unknown one.
  void Add(const CpuMode* mode, Nanoseconds time_ns) {
    (mode == nullptr ? unknown_ns_ : known_ns_) += time_ns;
    if (mode == nullptr || !mode->system) return;
    system_ns_ += time_ns;
    if (time_ns <= leading_ns_) return;
    leading_ns_ = time_ns;
    leading_cause_ = mode->cause;
  }

  SystemShare share(Nanoseconds least_ns) const {
    if (known_ns_ <= unknown_ns_ || known_ns_ < least_ns) return {};
    return {Percent(system_ns_, known_ns_), leading_ns_ > system_ns_ / 2 ? leading_cause_ : ""};
  }

 private:
  Nanoseconds unknown_ns_ = 0;
  Nanoseconds known_ns_ = 0;
  Nanoseconds system_ns_ = 0;
  Nanoseconds leading_ns_ = 0;
  std::string_view leading_cause_;
};

}  // namespace

std::vector<SystemShares> SystemSharesByFunction(const Profile& profile) {
  std::map<Index, std::vector<const Sample*>> samples_by_mode;
  Nanoseconds sampled_ns = 0;
  std::int64_t sample_count = 0;
  for (const Sample& sample : profile.samples) {
    if (!IsRunning(sample)) continue;
    samples_by_mode[sample.cpu_mode].push_back(&sample);
    if (sample.count > 0) sampled_ns += sample.duration_ns;
    sample_count += sample.count;
  }
  const Nanoseconds least_ns =
      sampled_ns / std::max(sample_count / kFewestSamples, std::int64_t{1});
  const std::vector<Index> functions = FunctionOfEachLocation(profile);
  const std::size_t count = profile.functions.size();
  std::vector<ModeTimes> self(count);
  std::vector<ModeTimes> total(count);
  for (const auto& [index, samples] : samples_by_mode) {
    std::vector<Weight> by_stack(profile.stacks.size());
    for (const Sample* sample : samples) by_stack[sample->stack] += sample->duration_ns;
    const std::vector<SelfAndTotal> times = SumByGroup(profile, by_stack, functions, count);
    const CpuMode* mode = index == kNone ? nullptr : &profile.cpu_modes[index];
    for (std::size_t function = 0; function < count; ++function) {
      self[function].Add(mode, times[function].self);
      total[function].Add(mode, times[function].total);
    }
  }
  std::vector<SystemShares> shares(count);
  for (std::size_t function = 0; function < count; ++function) {
    shares[function] = {self[function].share(least_ns), total[function].share(least_ns)};
  }
  return shares;
}

}  // namespace sampler
