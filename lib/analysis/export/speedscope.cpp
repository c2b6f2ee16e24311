// speedscope's JSON: a sampled profile for each thread, in time order.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <numeric>

#include "analysis/export/export.h"
#include "analysis/export/rows.h"
#include "analysis/profile/stacks.h"
#include "analysis/render/names.h"

namespace sampler {
namespace {

// A frame for each function, at the function's index.
std::string SpeedscopeFrames(const Profile& profile) {
  const std::vector<Index> homes = exporting::HomeFiles(profile);
  std::vector<std::string> frames;
  for (std::size_t i = 0; i < profile.functions.size(); ++i) {
    std::string frame = absl::StrCat(R"({"name":)", JsonString(profile.functions[i].name));
    if (homes[i] != kNone) {
      absl::StrAppend(&frame, R"(,"file":)", JsonString(profile.files[homes[i]].path));
    }
    frames.push_back(frame + "}");
  }
  return absl::StrJoin(frames, ",\n");
}

std::string SpeedscopeStack(const Profile& profile, Ref<Stack> stack) {
  std::vector<Index> frames = FramesOf(profile, stack);
  for (Index& frame : frames) frame = profile.locations[frame].function;
  return absl::StrCat("[", absl::StrJoin(frames, ","), "]");
}

struct SpeedscopeThread {
  std::string json;
  Nanoseconds total_ns = 0;
};

SpeedscopeThread SpeedscopeProfile(const Profile& profile,
                                   const std::vector<const Sample*>& timeline) {
  std::vector<std::string> stacks;
  std::vector<Nanoseconds> weights;
  for (const Sample* sample : timeline) {
    std::string stack = SpeedscopeStack(profile, sample->stack);
    if (stacks.empty() || stacks.back() != stack) {
      stacks.push_back(std::move(stack));
      weights.push_back(0);
    }
    weights.back() += sample->duration_ns;
  }

  const Thread& thread = profile.threads[timeline.front()->thread];
  std::string name = absl::StrCat(thread.name, " (", thread.tid, ")");
  if (profile.processes.size() > 1) {
    name = absl::StrCat(exporting::ProcessTitle(profile.processes[thread.process]), ": ", name);
  }
  const Nanoseconds total_ns = std::reduce(weights.begin(), weights.end());
  return {absl::StrFormat(R"({"type":"sampled","name":%s,"unit":"nanoseconds","startValue":0,)"
                          R"("endValue":%d,"samples":[%s],"weights":[%s]})",
                          JsonString(name), total_ns, absl::StrJoin(stacks, ","),
                          absl::StrJoin(weights, ",")),
          total_ns};
}

}  // namespace

absl::StatusOr<Export> ExportSpeedscope(const Profile& profile, Clock clock) {
  std::vector<std::string> threads;
  std::vector<Nanoseconds> totals;
  for (const auto& timeline : exporting::TimelinesByThread(profile, clock)) {
    if (timeline.empty()) continue;
    SpeedscopeThread thread = SpeedscopeProfile(profile, timeline);
    threads.push_back(std::move(thread.json));
    totals.push_back(thread.total_ns);
  }
  const auto busiest = std::ranges::max_element(totals) - totals.begin();
  const std::string name =
      absl::StrFormat("%s (%s time)", exporting::CommandOf(profile), ClockName(clock));
  return Export{
      .bytes = absl::StrFormat(R"({"$schema":"https://www.speedscope.app/file-format-schema.json",)"
                               R"("exporter":"%s","name":%s,"activeProfileIndex":%d,)"
                               "\n\"shared\":{\"frames\":[%s]},\n\"profiles\":[%s]}\n",
                               format::kGenerator, JsonString(name), busiest,
                               SpeedscopeFrames(profile), absl::StrJoin(threads, ",\n"))};
}

}  // namespace sampler
