// speedscope's JSON: a sampled profile for each thread, in time order.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <numeric>

#include "analysis/export/export.h"
#include "analysis/export/rows.h"
#include "analysis/profile/function_tree.h"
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

struct SpeedscopeThread {
  std::string json;
  Weight total = 0;
};

SpeedscopeThread SpeedscopeProfile(const Profile& profile, const FunctionTree& tree,
                                   const Unit& unit,
                                   const std::vector<exporting::Weighed>& timeline) {
  std::vector<std::string> stacks;
  std::vector<Weight> weights;
  Index node = kNone;
  for (const auto& [where, weight] : timeline) {
    if (tree.NodeOf(where.stack) != node) {
      node = tree.NodeOf(where.stack);
      stacks.push_back("[" + absl::StrJoin(tree.PathTo(node), ",") + "]");
      weights.push_back(0);
    }
    weights.back() += weight;
  }

  const Thread& thread = profile.threads[timeline.front().where.thread];
  std::string name = absl::StrCat(thread.name, " (", thread.tid, ")");
  if (profile.processes.size() > 1) {
    name = absl::StrCat(exporting::ProcessTitle(profile.processes[thread.process]), ": ", name);
  }
  const Weight total = std::reduce(weights.begin(), weights.end());
  return {absl::StrFormat(R"({"type":"sampled","name":%s,"unit":"%s","startValue":0,)"
                          R"("endValue":%d,"samples":[%s],"weights":[%s]})",
                          JsonString(name), &unit == &kNumber ? "none" : unit.name, total,
                          absl::StrJoin(stacks, ","), absl::StrJoin(weights, ",")),
          total};
}

}  // namespace

absl::StatusOr<Export> ExportSpeedscope(const Profile& profile, const Measure& measure) {
  const FunctionTree tree(profile);
  std::vector<std::string> threads;
  std::vector<Weight> totals;
  for (const auto& timeline : exporting::TimelinesByThread(profile, measure)) {
    if (timeline.empty()) continue;
    SpeedscopeThread thread = SpeedscopeProfile(profile, tree, *measure.unit, timeline);
    threads.push_back(std::move(thread.json));
    totals.push_back(thread.total);
  }
  const auto busiest = std::ranges::max_element(totals) - totals.begin();
  const std::string name = absl::StrFormat("%s (%s %s)", exporting::CommandOf(profile),
                                           measure.name, measure.unit->noun);
  return Export{
      .bytes = absl::StrFormat(R"({"$schema":"https://www.speedscope.app/file-format-schema.json",)"
                               R"("exporter":"%s","name":%s,"activeProfileIndex":%d,)"
                               "\n\"shared\":{\"frames\":[%s]},\n\"profiles\":[%s]}\n",
                               format::kGenerator, JsonString(name), busiest,
                               SpeedscopeFrames(profile), absl::StrJoin(threads, ",\n"))};
}

}  // namespace sampler
