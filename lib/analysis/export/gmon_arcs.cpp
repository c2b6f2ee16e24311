#include "analysis/export/gmon_arcs.h"

#include <absl/strings/str_cat.h>

#include <cmath>

#include "analysis/profile/stacks.h"
#include "analysis/render/text.h"

namespace sampler::exporting {
namespace {

struct ProbeCalls {
  std::int64_t count = 0;
  std::int64_t kept = 0;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::int64_t> kept_by_arc;
};

// A kept call's stack ends in the function that was called. Its caller, for gprof, is the nearest
// frame in the same module, which skips library code such as qsort.
void AddKeptCall(const Profile& profile, Ref<Module> module, const Call& call, ProbeCalls& calls) {
  Ref<Stack> stack = call.stack;
  while (profile.locations[profile.stacks[stack].location].inlined &&
         profile.stacks[stack].parent != kNone) {
    stack = profile.stacks[stack].parent;
  }
  const Function& callee = profile.functions[LeafFunction(profile, stack)];
  if (callee.module != module) return;
  for (stack = profile.stacks[stack].parent; stack != kNone; stack = profile.stacks[stack].parent) {
    if (profile.functions[LeafFunction(profile, stack)].module != module) continue;
    ++calls.kept;
    ++calls.kept_by_arc[{profile.locations[profile.stacks[stack].location].offset, callee.offset}];
    return;
  }
}

// Rounds the running sum, so that the parts add up to the count.
void ShareOut(const ProbeCalls& calls, Arcs& arcs) {
  std::int64_t kept_so_far = 0;
  std::int64_t given = 0;
  for (const auto& [arc, kept] : calls.kept_by_arc) {
    kept_so_far += kept;
    const std::int64_t due =
        std::llround(static_cast<long double>(calls.count) * kept_so_far / calls.kept);
    arcs.counts[arc] += due - given;
    given = due;
  }
}

}  // namespace

Arcs FindArcs(const Profile& profile, Ref<Module> module) {
  if (profile.call_totals.empty()) {
    return {.notes = {"there are no call counts without probes (SAMPLER_COUNT), and so no call "
                      "graph: use gprof -p"}};
  }
  std::vector<ProbeCalls> by_probe(profile.probes.size());
  for (const CallTotals& totals : profile.call_totals) by_probe[totals.probe].count += totals.count;
  for (const Call& call : profile.calls) AddKeptCall(profile, module, call, by_probe[call.probe]);

  Arcs arcs;
  std::int64_t estimated = 0;
  std::int64_t left_out = 0;
  for (const ProbeCalls& calls : by_probe) {
    ShareOut(calls, arcs);
    if (calls.kept == 0 && calls.count > 0) ++left_out;
    if (calls.kept > 0 && calls.kept < calls.count) ++estimated;
  }
  if (estimated > 0) {
    arcs.notes.push_back(absl::StrCat("call counts are exact, but for ",
                                      Plural(estimated, "function"),
                                      " their split by caller is estimated from the kept calls"));
  }
  if (left_out > 0) {
    arcs.notes.push_back(
        absl::StrCat("the counts of ", Plural(left_out, "probed function"),
                     " are left out, for want of a known caller in the same file"));
  }
  return arcs;
}

}  // namespace sampler::exporting
