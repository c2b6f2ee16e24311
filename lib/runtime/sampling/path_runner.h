// Moves the calling thread's token (path_token.h).
//
// Clocks say how long the thread ran, was blocked or had no core, so a chain's length is measured.
// Samples and looks say where: each gets the time of its kind that the token has carried till then.
#pragma once

#include <sys/types.h>

#include "runtime/sampling/thread_record.h"

namespace sampler::runtime {

class PathRunner {
 public:
  // It is false, and not to be used, if the path is off, the thread isn't sampled, or a signal has
  // interrupted another runner.
  SAMPLER_SIGNAL_SAFE explicit PathRunner(ThreadRecord* record);
  SAMPLER_SIGNAL_SAFE ~PathRunner();
  PathRunner(const PathRunner&) = delete;
  PathRunner& operator=(const PathRunner&) = delete;
  explicit operator bool() const { return record_ != nullptr; }

  void BeginThread();
  void BeginProcess(Nanoseconds start);

  // After the sample has gone into the ring.
  SAMPLER_SIGNAL_SAFE void AddSample(const SampleHeader& sample);

  Handoff Give();
  void Take(const Handoff& handoff);

  // Makes a step of a wait that a look has seen, before a hand-off can replace the token.
  void KeepSeenWait(PathMessage::Kind kind);

  bool HasSleptSinceSettled() const;

  // Makes steps of all that the token carries, so that a mark can follow.
  void Flush();
  void Mark(PathMessage::Kind kind, pid_t child = 0);
  void MarkReaped(pid_t child, Nanoseconds call_began_at);

 private:
  PathState& state() const { return record_->path; }
  PathPosition& position() const { return record_->path.position; }
  PathToken& token() const { return record_->path.position.token; }
  void RestartClocks(Nanoseconds now);
  SAMPLER_SIGNAL_SAFE void Settle(Nanoseconds now, PathMessage::Kind wait = PathMessage::kBlocked);
  SAMPLER_SIGNAL_SAFE void ShedUnsampledTime(Nanoseconds sampled_ns);
  SAMPLER_SIGNAL_SAFE void AddStep(PathMessage::Kind kind, Nanoseconds& carried_ns,
                                   Nanoseconds duration, Nanoseconds seen_from);
  SAMPLER_SIGNAL_SAFE bool Send(const PathMessage& message);

  ThreadRecord* record_ = nullptr;
};

// Null inside the runtime's own work, whose locks are no part of the host's path.
ThreadRecord* RecordForPath();

// Around the start of a child process. In the child of a vfork, the second speaks for the parent.
void BeforeChildStarts();
void NoteChildStarted(pid_t child);

// The calling thread is about to end the process, or to replace its program.
void NotePathEnds();

}  // namespace sampler::runtime
