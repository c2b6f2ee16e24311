#include "analysis/merge/unprofiled_children.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/profile/origins.h"
#include "base/units.h"

namespace sampler {
namespace {

// Each child uses a little after its profile is written. Less than this is not worth a row.
constexpr Nanoseconds kLeastShownNs = 10 * base::kNsPerMs;
constexpr Nanoseconds kLeastShownShareDivisor = 100;

struct TreeMember {
  Ref<Process> index;
  Nanoseconds start_ns = 0;  // In its run.
  Nanoseconds end_ns = 0;
  Nanoseconds recorded_ns = 0;  // Of its life.
  Nanoseconds own_cpu_ns = 0;   // With the profiler's thread, as the kernel counts.
  Nanoseconds children_ns = 0;
  Nanoseconds unexplained_ns = 0;  // What no profile holds of the last.
};

using Tree = std::vector<TreeMember>;

// The processes of each run on each host, in the order of their start.
std::map<std::pair<std::string, std::string>, Tree> TreesOf(const Profile& profile) {
  Tree all;
  for (const Nanoseconds start_ns : OffsetsInRun(profile)) {
    const Process& process = profile.processes[all.size()];
    const Nanoseconds children_ns = process.children_user_ns + process.children_system_ns;
    all.push_back({.index = all.size(),
                   .start_ns = start_ns,
                   .end_ns = start_ns,
                   .children_ns = children_ns,
                   .unexplained_ns = children_ns});
  }
  for (const Phase& phase : profile.phases) {
    TreeMember& member = all[phase.process];
    member.end_ns = std::max(member.end_ns, member.start_ns + phase.end_ns);
    member.recorded_ns += phase.wall_ns;
    member.own_cpu_ns += phase.sampler_cpu_ns;
  }
  for (const ThreadTotals& totals : profile.thread_totals) {
    all[profile.threads[totals.thread].process].own_cpu_ns += totals.cpu_ns();
  }
  std::ranges::stable_sort(all, {}, &TreeMember::start_ns);
  std::map<std::pair<std::string, std::string>, Tree> trees;
  for (const TreeMember& member : all) {
    const Process& process = profile.processes[member.index];
    trees[{process.run, process.host}].push_back(member);
  }
  return trees;
}

bool WasRecordedWhole(const TreeMember& member) {
  return member.recorded_ns >= member.end_ns - member.start_ns;
}

// Takes `left_ns` off those that can have waited for the child, the youngest first.
void Explain(const TreeMember& child, const std::vector<TreeMember*>& waiters,
             Nanoseconds& left_ns) {
  for (auto waiter = waiters.rbegin(); waiter != waiters.rend() && left_ns > 0; ++waiter) {
    if (*waiter == &child || (*waiter)->end_ns < child.end_ns) continue;
    const Nanoseconds taken_ns = std::min(left_ns, (*waiter)->unexplained_ns);
    (*waiter)->unexplained_ns -= taken_ns;
    left_ns -= taken_ns;
  }
}

void SubtractProfiledChildren(const Profile& profile, Tree& tree) {
  std::map<std::int64_t, std::vector<TreeMember*>> parents_by_pid;
  std::vector<TreeMember*> parents;
  for (TreeMember& member : tree) {
    if (member.children_ns == 0) continue;
    parents_by_pid[profile.processes[member.index].pid].push_back(&member);
    parents.push_back(&member);
  }
  const std::int64_t first_pid = profile.processes[tree.front().index].pid;
  std::vector<std::pair<const TreeMember*, Nanoseconds>> strays;
  for (const TreeMember& child : tree) {
    const Process& process = profile.processes[child.index];
    if (process.pid == first_pid) continue;
    Nanoseconds left_ns = child.own_cpu_ns + child.children_ns;
    Explain(child, parents_by_pid[process.parent_pid], left_ns);
    if (left_ns > 0) strays.emplace_back(&child, left_ns);
  }
  // Their parents left no profile, or ended first. Some ancestor may hold their time all the same,
  // and it must not count twice.
  std::vector<TreeMember*> elders;
  auto next = parents.begin();
  for (auto& [child, left_ns] : strays) {
    while (next != parents.end() && (*next)->start_ns < child->start_ns) elders.push_back(*next++);
    std::erase_if(elders, [&, start_ns = child->start_ns](const TreeMember* elder) {
      return elder->end_ns < start_ns;
    });
    Explain(*child, elders, left_ns);
  }
}

Ref<Stack> AddStackOfUnprofiled(Profile& profile) {
  profile.functions.push_back({.name = std::string(format::kUnprofiledChildren)});
  profile.locations.push_back({.function = profile.functions.size() - 1});
  profile.stacks.push_back({.location = profile.locations.size() - 1});
  return profile.stacks.size() - 1;
}

void AddStandIn(const TreeMember& member, Ref<Stack> stack, Profile& profile) {
  const Process parent = profile.processes[member.index];
  const std::string name(format::kUnprofiledChildren);
  const Nanoseconds cpu_ns = member.unexplained_ns;
  const Nanoseconds life_ns = member.end_ns - member.start_ns;
  const double system_share = static_cast<double>(parent.children_system_ns) /
                              static_cast<double>(std::max<Nanoseconds>(member.children_ns, 1));
  const Nanoseconds system_ns =
      std::min(cpu_ns, static_cast<Nanoseconds>(static_cast<double>(cpu_ns) * system_share));

  const Ref<Process> process = profile.processes.size();
  const Ref<Thread> thread = profile.threads.size();
  const Ref<Phase> phase = profile.phases.size();
  profile.processes.push_back({.run = parent.run,
                               .parent_pid = parent.pid,
                               .program = name,
                               .command = {absl::StrCat(name, " of ", parent.program)},
                               .host = parent.host,
                               .label = parent.label,
                               .rank = parent.rank,
                               .start_unix_us = parent.start_unix_us,
                               .cores = parent.cores,
                               .ended_by = std::string(format::kEndedByExit),
                               .engine = parent.engine,
                               .requested_hz = parent.requested_hz,
                               .rate_hz = parent.rate_hz,
                               .wait_hz = parent.wait_hz});
  profile.phases.push_back({.process = process, .end_ns = life_ns});
  profile.threads.push_back({.process = process, .name = name, .end_ns = life_ns, .count = 0});
  profile.thread_totals.push_back(
      {.thread = thread, .phase = phase, .user_ns = cpu_ns - system_ns, .system_ns = system_ns});
  profile.samples.push_back(
      {.thread = thread, .phase = phase, .stack = stack, .duration_ns = cpu_ns, .count = 0});
}

}  // namespace

Nanoseconds AddUnprofiledChildren(Profile& profile) {
  Tree shown;
  for (auto& [name, tree] : TreesOf(profile)) {
    if (!std::ranges::all_of(tree, WasRecordedWhole)) continue;
    SubtractProfiledChildren(profile, tree);
    Nanoseconds known_ns = 0;
    Nanoseconds unexplained_ns = 0;
    for (TreeMember& member : tree) {
      known_ns += member.own_cpu_ns;
      unexplained_ns += member.unexplained_ns;
      if (&member != &tree.front() && member.unexplained_ns < kLeastShownNs) {
        tree.front().unexplained_ns += std::exchange(member.unexplained_ns, 0);
      }
    }
    if (unexplained_ns < std::max(kLeastShownNs, known_ns / kLeastShownShareDivisor)) continue;
    std::ranges::copy_if(tree, std::back_inserter(shown),
                         [](const TreeMember& member) { return member.unexplained_ns > 0; });
  }
  if (shown.empty()) return 0;

  const Ref<Stack> stack = AddStackOfUnprofiled(profile);
  Nanoseconds added_ns = 0;
  for (const TreeMember& member : shown) {
    AddStandIn(member, stack, profile);
    added_ns += member.unexplained_ns;
  }
  ForgetChildrensTime(profile);
  return added_ns;
}

void ForgetChildrensTime(Profile& profile) {
  for (Process& process : profile.processes) {
    process.children_user_ns = process.children_system_ns = 0;
  }
}

}  // namespace sampler
