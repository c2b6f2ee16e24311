#include "runtime/collector/path_builder.h"

#include <algorithm>

#include "runtime/sampling/handoffs.h"

namespace sampler::runtime {
namespace {

using Sighting = PathTrail::Sighting;

constexpr std::size_t kMostSightings = 64;

// A longer wait for a core after a wake-up is checked against the kernel's count.
constexpr Nanoseconds kLongestUncheckedWaking = 30 * kNsPerMs;

// A woken thread has picked up its token by then.
constexpr Nanoseconds kLongestOffer = kNsPerSecond;

// A sample delays its thread by some tens of microseconds. Where threads take turns about that
// fast, the delay decides who is late, and so draws the path to the thread that was sampled.
constexpr Nanoseconds kBriefTurn = 100 * kNsPerUs;
constexpr std::int64_t kFewestSamplesToJudge = 50;
constexpr std::int64_t kBriefTurnsWorthNotePct = 35;

PathPosition PositionOf(const PathState& state) {
  constexpr int kTries = 1000;
  PathPosition position;
  // If the thread has lost its core in the middle of a change, that is off by one hand-off.
  for (int tries = 0; tries < kTries; ++tries) {
    const unsigned version = state.version.load(std::memory_order_acquire);
    position = state.position;
    std::atomic_thread_fence(std::memory_order_acquire);
    if (version % 2 == 0 && version == state.version.load()) break;
  }
  return position;
}

bool IsSameWait(const Sighting& a, const Sighting& b) {
  return a.stack == b.stack && a.reason == b.reason && a.section_set == b.section_set;
}

// Makes the entry for this wait the last one.
void AddSighting(std::vector<Sighting>& waits, Sighting seen, bool has_run) {
  auto same = waits.end();
  if (!waits.empty() && !has_run && IsSameWait(waits.back(), seen)) --same;
  if (same == waits.end() && waits.size() == kMostSightings) {
    same = std::ranges::find_if(waits, [&](const Sighting& one) { return IsSameWait(one, seen); });
    if (same == waits.end()) waits.erase(std::ranges::min_element(waits, {}, &Sighting::weight));
    if (waits.size() < kMostSightings) same = waits.end();
  }
  if (same != waits.end()) {
    seen.count += same->count;
    seen.weight += same->weight;
    waits.erase(same);
  }
  waits.push_back(seen);
}

std::vector<Sighting> SightingsIn(const PathTrail& trail, Nanoseconds from, Nanoseconds until) {
  std::vector<Sighting> waits = trail.waits;
  std::erase_if(waits, [&](const Sighting& one) { return one.time < from || one.time > until; });
  return waits;
}

StepId AfterKeptEnd(const PathTrail& trail, StepId token) {
  return trail.kept_end != 0 && token == trail.kept_token ? trail.kept_end : token;
}

}  // namespace

void PathBuilder::AfterLook(LiveThread& thread) {
  if (!g_path_plan.is_followed || thread.record == nullptr) return;
  PathTrail& trail = thread.trail;
  const Nanoseconds before = std::exchange(trail.looked_at, thread.looked_at);
  const Nanoseconds half_gap = (thread.looked_at - std::max(before, thread.born)) / 2;
  if (!trail.waits.empty() && trail.waits.back().time == before) {
    trail.waits.back().weight += half_gap;
  }
  if (!thread.wait) return;
  const Sighting seen{.stack = thread.wait->stack,
                      .section_set = thread.wait->section_set,
                      .reason = thread.wait->wait.reason,
                      .time = thread.looked_at,
                      .weight = half_gap};
  AddSighting(trail.waits, seen, thread.ran_at == thread.looked_at);
  thread.record->path.seen_blocked_at = thread.looked_at;
}

void PathBuilder::Read(LiveThread& thread, const PathMessage& message) {
  if (message.kind >= PathMessage::kExit) return AddMark(thread, message);
  PathTrail& trail = thread.trail;
  std::deque<PathStep>& steps = recording_.path.rows.steps;
  const std::size_t first = steps.size();
  Chain chain = ChainAfter(recording_.path.rows, thread, message.previous, message.time);
  chain.taken_at = message.taken_at;
  const Sighting sample = trail.sample.time >= message.seen_from ? trail.sample : Sighting{};
  if (message.kind == PathMessage::kSampled) {
    ++samples_;
    if (message.seen_until - message.taken_at < kBriefTurn) ++samples_in_brief_turns_;
    Append(chain, ThreadState::kRunning, message.duration, sample);
  } else if (message.kind == PathMessage::kUnsampled) {
    Append(chain, ThreadState::kRunning, message.duration);
  } else if (message.kind == PathMessage::kPreempted) {
    Append(chain, ThreadState::kReady, message.duration, sample);
  } else if (message.kind == PathMessage::kWaking) {
    AppendWaking(chain, message);
  } else {
    AppendWaits(chain, message.duration, message.seen_from, message.seen_until);
  }
  for (std::size_t step = first; step < steps.size(); ++step) {
    steps[step].timed_out = message.kind == PathMessage::kTimedOut;
  }
  steps.back().id = message.id;
  std::erase_if(trail.waits, [&](const Sighting& one) { return one.time <= message.seen_until; });
}

PathBuilder::Chain PathBuilder::ChainAfter(PathRows& rows, LiveThread& thread, StepId token,
                                           Nanoseconds time) const {
  // A token that was taken since then comes from elsewhere, though it has the same step.
  const bool reaches_back = time < not_before_;
  return {rows, thread, reaches_back ? AfterKeptEnd(thread.trail, token) : token, time};
}

void PathBuilder::Append(Chain& chain, ThreadState state, Nanoseconds duration,
                         const Sighting& where) {
  const Nanoseconds start = std::max(chain.time, not_before_);
  chain.time += duration;
  const bool is_seen = where.stack != kNone;
  const StepId id = NewStepId();
  chain.rows.steps.push_back({
      .id = id,
      .previous = std::exchange(chain.last, id),
      .time = start,
      .duration = g_sampling.recording ? std::max<Nanoseconds>(chain.time - start, 0) : 0,
      .taken_at = chain.taken_at,
      .count = is_seen ? where.count : 0,
      .account = recording_.ledger.AccountOf(chain.thread.thread),
      .stack = is_seen ? where.stack : StackTable::kUnsampledStack,
      .reason = state == ThreadState::kBlocked ? where.reason : kNone,
      .section_set = where.section_set,
      .core = state == ThreadState::kRunning ? where.core : std::int16_t{kNone},
      .state = state,
  });
}

// The looks that fell between `from` and `until` share the time.
void PathBuilder::AppendWaits(Chain& chain, Nanoseconds duration, Nanoseconds from,
                              Nanoseconds until) {
  const Nanoseconds earlier_ns = std::clamp<Nanoseconds>(not_before_ - chain.time, 0, duration);
  chain.time += earlier_ns;
  duration -= earlier_ns;
  from = std::max(from, not_before_);
  std::vector<Sighting> waits = SightingsIn(chain.thread.trail, from, until);
  if (waits.empty()) return Append(chain, ThreadState::kBlocked, duration);

  // The outermost looks also stand for the time up to the ends.
  if (waits.front().count == 1 && waits.size() > 1) {
    waits.front().weight = (waits.front().time + waits[1].time) / 2 - from;
  }
  if (waits.back().time == chain.thread.trail.looked_at) {
    waits.back().weight += until - waits.back().time;
  }
  double weight_left = 0;
  for (Sighting& wait : waits) {
    wait.weight = std::max<Nanoseconds>(wait.weight, 1);
    weight_left += static_cast<double>(wait.weight);
  }
  for (const Sighting& wait : waits) {
    const double share = static_cast<double>(wait.weight) / weight_left;
    const auto part_ns = static_cast<Nanoseconds>(static_cast<double>(duration) * share);
    Append(chain, ThreadState::kBlocked, part_ns, wait);
    duration -= part_ns;
    weight_left -= static_cast<double>(wait.weight);
  }
}

// A woken thread waits for a core where it was last seen to be woken.
void PathBuilder::AppendWaking(Chain& chain, const PathMessage& message) {
  LiveThread& thread = chain.thread;
  PathTrail& trail = thread.trail;
  const std::vector<Sighting> waits = SightingsIn(trail, message.seen_from, message.seen_until);
  if (!waits.empty()) trail.handoff = waits.back();
  trail.handoff.count = 1;

  Nanoseconds ready_ns = message.duration;
  if (ready_ns > kLongestUncheckedWaking) {
    // If the kernel didn't have it in a queue, it was still asleep, and another thread woke it.
    const Nanoseconds queued_ns =
        proc_.ReadReadyTime(thread.tid, thread.files).value_or(thread.run_queue_ns);
    const Nanoseconds unexplained_ns = std::max<Nanoseconds>(queued_ns - trail.long_wakings_ns, 0);
    if (ready_ns > unexplained_ns + kLongestUncheckedWaking) ready_ns = 0;
    trail.long_wakings_ns += std::min(ready_ns, unexplained_ns);
  }
  Append(chain, ready_ns == message.duration ? ThreadState::kReady : ThreadState::kBlocked,
         message.duration, trail.handoff);
}

void PathBuilder::AddMark(LiveThread& thread, const PathMessage& message) {
  if (!g_sampling.recording) return;
  std::string_view kind = format::kMarkExit;
  if (message.kind == PathMessage::kSpawn) kind = format::kMarkSpawn;
  if (message.kind == PathMessage::kReap) kind = format::kMarkReap;
  recording_.path.rows.marks.push_back({.kind = kind,
                                        .account = recording_.ledger.AccountOf(thread.thread),
                                        .child = static_cast<pid_t>(message.child),
                                        .step = AfterKeptEnd(thread.trail, message.previous),
                                        .time = message.time,
                                        .waited = message.seen_until - message.seen_from});
}

void PathBuilder::ReadPositions() {
  if (!g_path_plan.is_followed) return;
  for (auto& [tid, thread] : threads_) {
    if (thread.record != nullptr) thread.trail.position = PositionOf(thread.record->path);
  }
}

void PathBuilder::MakeOpenEnds() {
  if (!g_path_plan.is_followed) return;
  NoteBriefTurns();
  recording_.path.open_ends = {};
  for (auto& [tid, thread] : threads_) AppendEnd(recording_.path.open_ends, thread);
}

void PathBuilder::NoteBriefTurns() {
  if (samples_ < kFewestSamplesToJudge) return;
  if (100 * samples_in_brief_turns_ < kBriefTurnsWorthNotePct * samples_) return;
  recording_.notes.Add("path-brief-turns",
                       "Threads take turns within about 0.1 ms, so a sample can decide which is "
                       "late: work beside the critical path may get up to 10 points of it.");
}

void PathBuilder::EndThread(LiveThread& thread) {
  if (!g_path_plan.is_followed || thread.record == nullptr) return;
  thread.trail.position = PositionOf(thread.record->path);
  AppendEnd(recording_.path.rows, thread);
}

// The steps that the thread would make if it flushed its token at its latest look.
void PathBuilder::AppendEnd(PathRows& rows, LiveThread& thread) {
  PathTrail& trail = thread.trail;
  trail.open_end = 0;
  const auto& [token, settled_at, settled_cpu_ns, taken_at] = trail.position;
  if (settled_at == 0 || !g_sampling.recording) return;
  const Nanoseconds stretch_ns = std::max<Nanoseconds>(thread.looked_at - settled_at, 0);
  const Nanoseconds ran_ns =
      std::clamp<Nanoseconds>(thread.totals[Totals::kCpuNs] - settled_cpu_ns, 0, stretch_ns);

  Chain chain = ChainAfter(rows, thread, token.step, settled_at - token.carried_ns());
  chain.taken_at = taken_at;
  const Nanoseconds ready_ns = token.waking_ns + token.preempted_ns;
  if (ready_ns > 0) Append(chain, ThreadState::kReady, ready_ns);
  Append(chain, ThreadState::kRunning, token.running_ns + ran_ns);
  const Nanoseconds blocked_ns = token.blocked_ns + stretch_ns - ran_ns;
  if (blocked_ns > 0) AppendWaits(chain, blocked_ns, settled_at, thread.looked_at);
  trail.open_end = chain.last;
  rows.marks.push_back({.kind = format::kMarkLast,
                        .account = recording_.ledger.AccountOf(thread.thread),
                        .step = chain.last,
                        .time = chain.time});
}

void PathBuilder::StartAfresh(Nanoseconds now) {
  if (!g_path_plan.is_followed) return;
  recording_.path.KeepOpenEnds();
  not_before_ = now;
  for (auto& [tid, thread] : threads_) {
    PathTrail& trail = thread.trail;
    trail.waits.clear();
    if (trail.open_end == 0) continue;
    trail.kept_token = trail.position.token.step;
    trail.kept_end = std::exchange(trail.open_end, 0);
  }
}

void PathBuilder::StayWithinLimit(const std::function<void()>& drain) {
  const std::size_t most_rows = recording_.limits.path_rows;
  if (!g_path_plan.is_followed || !recording_.path.IsFull(most_rows)) return;
  std::vector<StepId> tokens;
  ForEachOfferedStep(Now() - kLongestOffer, [&](StepId step) { tokens.push_back(step); });
  for (const auto& [tid, thread] : threads_) {
    if (thread.record == nullptr) continue;
    tokens.push_back(PositionOf(thread.record->path).token.step);
    tokens.push_back(thread.trail.kept_end);
  }
  drain();
  recording_.notes.Add("path-folded",
                       "At the memory cap, the older part of the critical path gave up its exact "
                       "times, and the paths of threads that had ended.");
  if (!recording_.path.Fold(std::move(tokens), most_rows, recording_.ledger)) {
    recording_.notes.Add(
        "path-stacks", "At the memory cap, rare stacks on the critical path became [incomplete].");
  }
}

}  // namespace sampler::runtime
