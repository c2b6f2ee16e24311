#include "analysis/path/chains.h"

#include <algorithm>

#include "analysis/profile/origins.h"

namespace sampler {
namespace {

void KeepLater(const PathMark*& kept, const PathMark& mark) {
  if (kept == nullptr || mark.time_ns >= kept->time_ns) kept = &mark;
}

template <typename Map>
auto FoundOrNull(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

}  // namespace

Chains::Chains(const Profile& profile)
    : profile_(profile),
      offsets_(OffsetsInRun(profile)),
      last_of_thread_(profile.threads.size()),
      last_of_main_thread_(profile.processes.size()),
      last_of_process_(profile.processes.size()),
      exits_(profile.processes.size()) {
  for (Ref<Process> index = 0; index < std::ssize(profile.processes); ++index) {
    const Process& process = profile.processes[index];
    by_pid_[{process.run, process.host, process.pid}].push_back(index);
  }
  for (auto& [key, programs] : by_pid_) {
    std::ranges::sort(programs, {}, [&](Ref<Process> program) { return StartOf(program); });
  }
  for (const PathStep& step : profile.path_steps) steps_[{ProcessOf(step), step.id}] = &step;
  for (const PathMark& mark : profile.path_marks) {
    const Ref<Process> process = ProcessOf(mark);
    if (mark.kind == format::kMarkReap) reaps_[{process, mark.step}] = &mark;
    if (mark.kind == format::kMarkSpawn) spawns_[{process, mark.child_pid}].push_back(&mark);
    if (mark.kind == format::kMarkExit) KeepLater(exits_[process], mark);
    if (mark.kind != format::kMarkLast) continue;
    KeepLater(last_of_thread_[mark.thread], mark);
    KeepLater(last_of_process_[process], mark);
    if (profile.threads[mark.thread].tid == profile.processes[process].pid) {
      KeepLater(last_of_main_thread_[process], mark);
    }
  }
}

const PathStep* Chains::Step(Ref<Process> process, std::int64_t id) const {
  return FoundOrNull(steps_, {process, id});
}

const PathMark* Chains::ReapAt(const PathStep& step) const {
  return FoundOrNull(reaps_, {ProcessOf(step), step.id});
}

const PathMark* Chains::ExitOf(Ref<Process> process) const {
  const std::string& ended_by = profile_.processes[process].ended_by;
  if (ended_by != format::kEndedByExit && ended_by != format::kEndedByExec) return nullptr;
  // Without a call of exit, its last thread ended it.
  return exits_[process] != nullptr ? exits_[process] : last_of_process_[process];
}

const PathMark* Chains::EndOfChild(const PathMark& reap) const {
  Ref<Process> child = kNone;
  for (const Ref<Process> program : WithPid(ProcessOf(reap), reap.child_pid)) {
    if (StartOf(program) <= TimeOf(reap)) child = program;
  }
  if (child == kNone) return nullptr;
  const std::string& ended_by = profile_.processes[child].ended_by;
  if (ended_by == format::kEndedBySignal) return last_of_main_thread_[child];
  return ended_by == format::kEndedByExit ? ExitOf(child) : nullptr;
}

Ref<Process> Chains::ProgramBefore(Ref<Process> process) const {
  const std::vector<Ref<Process>>& programs = WithPid(process, profile_.processes[process].pid);
  const auto own = std::ranges::find(programs, process);
  if (own == programs.begin()) return kNone;
  return profile_.processes[own[-1]].ended_by == format::kEndedByExec ? own[-1]
                                                                      : Ref<Process>(kNone);
}

const PathMark* Chains::OriginOf(Ref<Process> process) const {
  if (const Ref<Process> before = ProgramBefore(process); before != kNone) return ExitOf(before);
  const PathMark* named = SpawnOf(process, profile_.processes[process].pid);
  return named != nullptr ? named : SpawnOf(process, 0);
}

// A mark with a pid is made once the child exists, and one without before that.
const PathMark* Chains::SpawnOf(Ref<Process> child, std::int64_t marked_pid) const {
  const PathMark* nearest = nullptr;
  const auto distance = [&](const PathMark* mark) {
    return std::abs(TimeOf(*mark) - StartOf(child));
  };
  for (const Ref<Process> parent : WithPid(child, profile_.processes[child].parent_pid)) {
    const auto marks = spawns_.find({parent, marked_pid});
    if (marks == spawns_.end()) continue;
    for (const PathMark* mark : marks->second) {
      if (nearest == nullptr || distance(mark) < distance(nearest)) nearest = mark;
    }
  }
  return nearest;
}

bool Chains::HasParent(Ref<Process> process) const {
  return !WithPid(process, profile_.processes[process].parent_pid).empty();
}

const std::vector<Ref<Process>>& Chains::WithPid(Ref<Process> in_run_of, std::int64_t pid) const {
  static const std::vector<Ref<Process>> kNoProcesses;
  const Process& process = profile_.processes[in_run_of];
  const auto found = by_pid_.find({process.run, process.host, pid});
  return found == by_pid_.end() ? kNoProcesses : found->second;
}

}  // namespace sampler
