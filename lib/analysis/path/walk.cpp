#include "analysis/path/walk.h"

#include <algorithm>
#include <optional>

#include "analysis/profile/path_pieces.h"
#include "base/units.h"

namespace sampler {
namespace {

// Such a wait ends because another thread or process does something.
constexpr std::array<std::string_view, 10> kWaitsForWaker = {
    "mutex", "condition variable", "read-write lock", "barrier",
    "once",  "semaphore",          "futex",           "join",
    "pipe",  "child process"};

// A child has to write its profile and give back its memory, and a parent may poll for it. Only a
// longer time between its end and the parent's notice needs explaining.
constexpr Nanoseconds kUsualExitNs = 100 * base::kNsPerMs;
constexpr Nanoseconds kLifePerLongestExit = 4;

class Walker {
 public:
  Walker(const Chains& chains, Nanoseconds from_ns, std::vector<PathPiece>& pieces)
      : chains_(chains), profile_(chains.profile()), from_ns_(from_ns), pieces_(pieces) {}

  void Run(PathPlace place) {
    while (place.time_ns > from_ns_ && TakeTurn()) {
      const PathStep* step = chains_.Step(place.process, place.step);
      const std::optional<PathPlace> next = step != nullptr ? Pass(*step, place) : Leave(place);
      if (!next) return;
      place = *next;
    }
  }

 private:
  // A file may hold a loop.
  bool TakeTurn() {
    constexpr std::size_t kMostTurnsPerRow = 8;
    return ++turns_ <= kMostTurnsPerRow * (profile_.path_steps.size() + profile_.processes.size());
  }

  std::string_view ReasonOf(const PathStep& step) const {
    return step.wait == kNone ? std::string_view() : profile_.waits[step.wait].reason;
  }
  bool IsAwake(const PathStep& step) const { return step.state != ThreadState::kBlocked; }
  Nanoseconds EndInRun(const PathStep& step) const {
    return chains_.StartOf(chains_.ProcessOf(step)) + EndOf(step);
  }

  PathCause CauseOfStep(const PathStep& step) const {
    if (step.state == ThreadState::kRunning) return PathCause::kRunning;
    if (step.state == ThreadState::kReady) return PathCause::kCore;
    if (step.timed_out) return PathCause::kTimeout;
    const std::string_view reason = ReasonOf(step);
    const bool awaits_lost_child =
        EndInRun(step) > lost_child_awaited_from_ns_ && reason != "sleep";
    const bool has_waker = reason.empty() || std::ranges::count(kWaitsForWaker, reason) > 0;
    return has_waker || awaits_lost_child ? PathCause::kUnknownWaker : PathCause::kOutside;
  }

  void Add(PathPiece piece, Nanoseconds from_ns, Nanoseconds to_ns) {
    const Nanoseconds start_ns = chains_.StartOf(chains_.ProcessOf(piece));
    ClipPiece(piece, std::max(from_ns, from_ns_) - start_ns, to_ns - start_ns);
    if (piece.duration_ns > 0) pieces_.push_back(piece);
  }

  static PathPiece PieceOf(const PathStep& step, PathCause cause) {
    return {.thread = step.thread,
            .phase = step.phase,
            .stack = step.stack,
            .cause = static_cast<std::int32_t>(cause),
            .time_ns = step.time_ns,
            .duration_ns = step.duration_ns,
            .resolution_ns = step.resolution_ns,
            .count = step.count,
            .core = step.core,
            .wait = step.wait,
            .section_set = step.section_set};
  }

  std::optional<PathPlace> Pass(const PathStep& step, const PathPlace& place) {
    if (EndInRun(step) <= from_ns_) return std::nullopt;
    if (const PathMark* reap = chains_.ReapAt(step)) {
      if (const std::optional<PathPlace> child = EnterChild(*reap, place)) return child;
    }
    Add(PieceOf(step, CauseOfStep(step)), 0, place.time_ns);
    earliest_ = &step;
    return PathPlace{place.process, step.previous, place.time_ns};
  }

  // The parent's steps from `end_ns` on.
  std::vector<const PathStep*> StepsSince(const PathPlace& place, Nanoseconds end_ns) {
    std::vector<const PathStep*> steps;
    for (const PathStep* step = chains_.Step(place.process, place.step);
         step != nullptr && EndInRun(*step) > end_ns && TakeTurn();
         step = chains_.Step(place.process, step->previous)) {
      steps.push_back(step);
      const PathMark* other = steps.size() > 1 ? chains_.ReapAt(*step) : nullptr;
      if (other != nullptr && EndedAfter(*other, end_ns)) return {};
    }
    return steps;
  }

  bool EndedAfter(const PathMark& reap, Nanoseconds time_ns) const {
    const PathMark* end = chains_.EndOfChild(reap);
    return (end != nullptr ? chains_.TimeOf(*end) : chains_.TimeOf(reap) - kUsualExitNs) > time_ns;
  }

  bool CanBeExitOf(const PathMark& end, const std::vector<const PathStep*>& steps,
                   Nanoseconds length_ns) const {
    if (length_ns <= kUsualExitNs) return true;
    const PathStep* longest = std::ranges::max(steps, {}, &PathStep::duration_ns);
    const std::string_view reason = ReasonOf(*longest);
    return reason == "child process" ||
           (reason != "sleep" && length_ns <= end.time_ns / kLifePerLongestExit);
  }

  std::optional<PathPlace> EnterChild(const PathMark& reap, const PathPlace& place) {
    const Nanoseconds reaped_ns = chains_.TimeOf(reap);
    const PathMark* end = chains_.EndOfChild(reap);
    if (end == nullptr) {
      lost_child_awaited_from_ns_ = reaped_ns - reap.waited_ns;
      return std::nullopt;
    }
    const Nanoseconds end_ns = chains_.TimeOf(*end);
    if (end_ns < reaped_ns - reap.waited_ns || end_ns >= place.time_ns) return std::nullopt;
    const std::vector<const PathStep*> steps = StepsSince(place, end_ns);
    if (steps.empty() || !CanBeExitOf(*end, steps, reaped_ns - end_ns)) return std::nullopt;

    for (const PathStep* step : steps) {
      const PathCause cause = IsAwake(*step) ? CauseOfStep(*step) : PathCause::kProcess;
      Add(PieceOf(*step, cause), end_ns, place.time_ns);
    }
    waiting_parents_.push_back({place.process, steps.back()->id, end_ns});
    lost_child_awaited_from_ns_ = kNoTime;
    return PlaceOf(chains_, *end);
  }

  // At the start of a process, or where its chain breaks off.
  std::optional<PathPlace> Leave(const PathPlace& place) {
    lost_child_awaited_from_ns_ = kNoTime;
    const bool has_steps = earliest_ != nullptr && chains_.ProcessOf(*earliest_) == place.process;
    if (!has_steps) return ReturnToParent(place.time_ns);
    const Nanoseconds start_ns = std::min(chains_.TimeOf(*earliest_), place.time_ns);
    const PathMark* origin = place.step == 0 ? chains_.OriginOf(place.process) : nullptr;
    const Ref<Process> process = origin != nullptr ? chains_.ProcessOf(*origin) : place.process;
    const PathStep* step = origin != nullptr ? chains_.Step(process, origin->step) : nullptr;
    if (step == nullptr) return ReturnToParent(start_ns);
    if (!waiting_parents_.empty() && waiting_parents_.back().process == process) {
      waiting_parents_.pop_back();
    }

    // Up to a program's time 0 nobody looks. Its first step is "[unsampled]", and so is this.
    const Nanoseconds between_ns = chains_.StartOf(place.process) - EndInRun(*step);
    if (between_ns > 0) {
      Add({.thread = origin->thread,
           .phase = origin->phase,
           .stack = earliest_->stack,
           .cause = static_cast<std::int32_t>(PathCause::kProcess),
           .time_ns = EndOf(*step),
           .duration_ns = between_ns,
           .count = 0},
          0, place.time_ns);
    }
    return PathPlace{process, origin->step, start_ns};
  }

  // Without the place where the child began, the parent's own wait has to stand for that time.
  std::optional<PathPlace> ReturnToParent(Nanoseconds time_ns) {
    if (waiting_parents_.empty()) return std::nullopt;
    PathPlace parent = waiting_parents_.back();
    waiting_parents_.pop_back();
    parent.time_ns = std::min(parent.time_ns, time_ns);
    return parent;
  }

  static constexpr Nanoseconds kNoTime = std::numeric_limits<Nanoseconds>::max();

  const Chains& chains_;
  const Profile& profile_;
  Nanoseconds from_ns_;
  std::vector<PathPiece>& pieces_;
  std::size_t turns_ = 0;
  const PathStep* earliest_ = nullptr;
  std::vector<PathPlace> waiting_parents_;
  Nanoseconds lost_child_awaited_from_ns_ = kNoTime;  // For a child that left no profile.
};

}  // namespace

void WalkBack(const Chains& chains, PathPlace end, Nanoseconds from_ns,
              std::vector<PathPiece>& pieces) {
  Walker(chains, from_ns, pieces).Run(end);
}

}  // namespace sampler
