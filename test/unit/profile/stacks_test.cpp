#include "analysis/profile/stacks.h"

#include <random>
#include <set>

#include "analysis/measure/thread_time.h"
#include "support/catch.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

TEST_CASE("A stack reads from its root") {
  const Profile profile = MakeProfile({"main;a;b 1ms"});
  CHECK(CallPath(profile, profile.samples[0].stack) == "main;a;b");
  CHECK(CallPath(profile, kNone).empty());
}

TEST_CASE("Self and total time agree with walking each sample, on random recursive stacks") {
  std::mt19937 random(GENERATE(range(0, 10)));
  std::vector<std::string> lines(60);
  for (std::string& line : lines) {
    for (auto depth = random() % 8; depth > 0; --depth) line += std::to_string(random() % 4) + ";";
    line += std::to_string(random() % 6) + " " + std::to_string(1 + random() % 9) + "ms";
    if (random() % 3 == 0) line += " wait=sleep";
  }
  const Profile profile = MakeProfile(lines);

  for (const Measure* measure : {&kCpuTime, &kWallTime}) {
    std::vector<SelfAndTotal> expected(profile.functions.size());
    for (const Sample& sample : profile.samples) {
      if (measure == &kCpuTime && sample.wait != kNone) continue;
      std::set<Index> functions;
      for (const Index frame : FramesOf(profile, sample.stack)) {
        functions.insert(profile.locations[frame].function);
      }
      for (const Index function : functions) expected[function].total += sample.duration_ns;
      expected[LeafFunction(profile, sample.stack)].self += sample.duration_ns;
    }
    const std::vector<SelfAndTotal> times = SumByGroup(
        profile, SelfByStack(profile, *measure), FunctionOfEachLocation(profile), expected.size());
    for (std::size_t function = 0; function < expected.size(); ++function) {
      CHECK(times[function].self == expected[function].self);
      CHECK(times[function].total == expected[function].total);
    }
  }
}

}  // namespace
}  // namespace sampler::test
