#include "analysis/path/choose.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "analysis/path/caveats.h"
#include "analysis/path/walk.h"
#include "analysis/profile/path_pieces.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

// For each run with steps, the process without a parent that ended last.
std::map<std::string, Ref<Process>> RootsOfRuns(const Chains& chains) {
  const Profile& profile = chains.profile();
  std::map<std::string, std::pair<std::pair<bool, Nanoseconds>, Ref<Process>>> best;
  for (const PathMark& mark : profile.path_marks) {
    const Ref<Process> process = chains.ProcessOf(mark);
    const std::pair rank(!chains.HasParent(process), chains.TimeOf(mark));
    auto& entry = best.try_emplace(profile.processes[process].run, rank, process).first->second;
    if (rank > entry.first) entry = {rank, process};
  }
  std::map<std::string, Ref<Process>> roots;
  for (const auto& [run, entry] : best) roots.emplace(run, entry.second);
  return roots;
}

// A stretch of one thread, on the clock of its process.
struct ThreadSpan {
  Ref<Thread> thread;
  Nanoseconds start_ns = 0;
  Nanoseconds end_ns = 0;
};

// A pass inside another counts once.
std::vector<ThreadSpan> SpansOf(std::vector<Pass> passes) {
  std::ranges::sort(passes, {},
                    [](const Pass& pass) { return std::pair(pass.thread, pass.time_ns); });
  std::vector<ThreadSpan> spans;
  for (const Pass& pass : passes) {
    const bool is_inside =
        !spans.empty() && spans.back().thread == pass.thread && pass.time_ns < spans.back().end_ns;
    if (!is_inside) spans.push_back({pass.thread, pass.time_ns});
    spans.back().end_ns = std::max(spans.back().end_ns, pass.time_ns + pass.duration_ns);
  }
  return spans;
}

class Chooser {
 public:
  explicit Chooser(const Profile& profile)
      : profile_(profile), chains_(profile), cpu_ns_(profile.threads.size()) {
    for (const ThreadTotals& totals : profile.thread_totals)
      cpu_ns_[totals.thread] += totals.cpu_ns();
  }

  void FollowRuns(const std::vector<bool>& threads) {
    for (const auto& [run, root] : RootsOfRuns(chains_)) {
      const PathMark* end = threads.empty() ? chains_.ExitOf(root) : nullptr;
      if (end == nullptr) end = EndOfBusiest(run, threads);
      if (end != nullptr) FollowToStart(*end);
    }
  }

  void FollowSpans(const std::vector<ThreadSpan>& spans) {
    std::vector<std::vector<const PathStep*>> by_thread(profile_.threads.size());
    for (const PathStep& step : profile_.path_steps) {
      if (step.resolution_ns == 0) by_thread[step.thread].push_back(&step);
    }
    for (auto& steps : by_thread) std::ranges::stable_sort(steps, {}, &PathStep::time_ns);
    for (const ThreadSpan& span : spans) {
      wanted_ns += span.end_ns - span.start_ns;
      const PathStep* step = LastStepIn(by_thread[span.thread], span);
      if (step == nullptr) continue;
      const Ref<Process> process = chains_.ProcessOf(*step);
      const Nanoseconds start_ns = chains_.StartOf(process);
      WalkBack(chains_, {process, step->id, start_ns + span.end_ns}, start_ns + span.start_ns,
               pieces);
    }
  }

  std::vector<PathPiece> pieces;
  std::vector<std::string> notes;
  Nanoseconds wanted_ns = 0;

 private:
  // A step that began inside the span may belong to a chain that the thread joined after it.
  static const PathStep* LastStepIn(const std::vector<const PathStep*>& steps,
                                    const ThreadSpan& span) {
    auto after = std::ranges::lower_bound(steps, span.end_ns, {}, &PathStep::time_ns);
    while (after != steps.begin() && after[-1]->joined_ns > span.end_ns) --after;
    return after == steps.begin() ? nullptr : after[-1];
  }

  const PathMark* EndOfBusiest(const std::string& run, const std::vector<bool>& threads) {
    Ref<Thread> busiest = kNone;
    for (Ref<Thread> thread = 0; thread < std::ssize(profile_.threads); ++thread) {
      const bool is_wanted = (threads.empty() || threads[thread]) &&
                             profile_.processes[profile_.threads[thread].process].run == run;
      if (!is_wanted || chains_.LastOf(thread) == nullptr) continue;
      if (busiest == kNone || cpu_ns_[thread] > cpu_ns_[busiest]) busiest = thread;
    }
    if (busiest == kNone) {
      Tell("No path was recorded for the chosen thread.");
      return nullptr;
    }
    const std::string name = ThreadTitle(profile_.threads[busiest]);
    Tell(threads.empty() ? absl::StrCat("This profile holds no exit, so the path ends with the "
                                        "busiest thread, ",
                                        name, "; --path-end picks another.")
                         : absl::StrCat("The path ends with thread ", name,
                                        ", and takes in the threads that it waited for."));
    return chains_.LastOf(busiest);
  }

  // Of many runs, the first speaks for all.
  void Tell(std::string note) {
    if (notes.empty()) notes.push_back(std::move(note));
  }

  void FollowToStart(const PathMark& end) {
    const PathPlace place = PlaceOf(chains_, end);
    std::vector<bool> is_same_process(profile_.processes.size());
    for (Ref<Process> program = place.process; program != kNone;
         program = chains_.ProgramBefore(program)) {
      is_same_process[program] = true;
    }
    Nanoseconds from_ns = place.time_ns;
    for (const Phase& phase : profile_.phases) {
      if (!is_same_process[phase.process]) continue;
      const Nanoseconds start_ns = chains_.StartOf(phase.process);
      const Nanoseconds after_ns =
          std::max<Nanoseconds>(start_ns + phase.end_ns - place.time_ns, 0);
      wanted_ns += std::max<Nanoseconds>(phase.wall_ns - after_ns, 0);
      from_ns = std::min(from_ns, start_ns + phase.start_ns);
    }
    WalkBack(chains_, place, from_ns, pieces);
  }

  const Profile& profile_;
  Chains chains_;
  std::vector<Nanoseconds> cpu_ns_;
};

}  // namespace

bool HasEndsOfItsOwn(const Profile& profile) {
  const Chains chains(profile);
  return std::ranges::all_of(RootsOfRuns(chains), [&](const auto& entry) {
    return chains.ExitOf(entry.second) != nullptr;
  });
}

void ChooseCriticalPath(Profile& profile, const PathEnds& ends) {
  if (profile.path_steps.empty()) {
    if (profile.critical_path.empty()) return;
    profile.path_notes = {"This profile was filtered, and has only the path that was chosen then."};
    return;
  }
  Chooser chooser(profile);
  std::vector<Pass> calls = profile.passes;
  std::erase_if(calls, [](const Pass& pass) { return pass.probe == kNone; });
  const bool ends_with_calls = ends.threads.empty() && !calls.empty() && !HasEndsOfItsOwn(profile);
  if (ends.passes) {
    chooser.notes.emplace_back(
        "The path is that of the slow ones, each back to its start, through "
        "the threads that it waited for.");
    chooser.FollowSpans(SpansOf(*ends.passes));
  } else if (ends_with_calls) {
    chooser.notes.emplace_back(
        "This profile holds no exit, so the path is that of the timed calls "
        "in which a sample fell; --path-end picks a thread instead.");
    chooser.FollowSpans(SpansOf(std::move(calls)));
  } else {
    chooser.FollowRuns(ends.threads);
  }
  Nanoseconds found_ns = 0;
  for (const PathPiece& piece : chooser.pieces) found_ns += piece.duration_ns;
  std::ranges::reverse(chooser.pieces);

  // What an earlier filter left of other processes stays.
  std::vector<bool> has_steps(profile.processes.size());
  for (const PathStep& step : profile.path_steps)
    has_steps[profile.threads[step.thread].process] = true;
  std::erase_if(profile.critical_path, [&](const PathPiece& piece) {
    return has_steps[profile.threads[piece.thread].process];
  });
  profile.critical_path.insert(profile.critical_path.end(), chooser.pieces.begin(),
                               chooser.pieces.end());
  profile.path_gap_ns = std::max<Nanoseconds>(chooser.wanted_ns - found_ns, 0);
  profile.path_notes = std::move(chooser.notes);
  AddPathCaveats(profile);
  // A call that waits is slow for that reason.
  if (!ends.passes && !ends_with_calls) NoteIdleEnd(profile, !ends.threads.empty());
}

void DropChains(Profile& profile) {
  profile.path_steps.clear();
  profile.path_marks.clear();
}

}  // namespace sampler
