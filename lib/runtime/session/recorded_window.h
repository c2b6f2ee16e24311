// This process's part in a `sampler record`. The window is a phase of its own, and lasts only as
// long as the link to the recorder, so no way of ending that leaves a paused process recording.
#pragma once

#include "runtime/session/session.h"

namespace sampler::runtime {

class RecordedWindow {
 public:
  RecordedWindow(Launch& launch, Session& session) : launch_(launch), session_(session) {}

  // If the run is being recorded, a new process is so from its very start.
  void JoinAtStart();

  // Returns whether there is a recorder. The window opens at its word.
  bool Join();

  // Does what the recorder says. Returns whether the window has just opened.
  bool Follow();
  Nanoseconds next_follow() const { return link_.is_open() ? next_follow_ : kNever; }

  // Hands over the profile and ends the window. Returns whether one was open.
  bool Leave(std::string_view ended_by, int signal);

  // What the program and its settings want, which takes effect once no window is open.
  void SetRecording(bool recording);
  bool wants_recording() const { return g_sampling.recording && !launch_.pauses_after_window; }

 private:
  void Open();

  Launch& launch_;
  Session& session_;
  Descriptor link_;
  std::optional<std::int64_t> first_phase_number_;  // Set while the window is open.
  Nanoseconds next_follow_ = 0;
};

}  // namespace sampler::runtime
