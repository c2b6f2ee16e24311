// What the collector does, and when. It sleeps as long as it can: a wake-up is its largest cost.
#pragma once

#include "runtime/control/commands.h"
#include "runtime/control/control_socket.h"
#include "runtime/session/privilege_follower.h"
#include "runtime/session/recorded_window.h"
#include "runtime/session/session.h"

namespace sampler::runtime {

class CollectorLoop {
 public:
  explicit CollectorLoop(Launch& launch);

  // The part of starting that the host needn't wait for.
  void Start();

  // On a new thread, after a suspension.
  void Resume();

  // Until the profile is finished or the collector is suspended. Returns the exit status that the
  // thread should end with.
  int Run();

 private:
  enum class State { kRunning, kSuspended, kFinished };

  void RunDueWork();
  void Checkpoint();
  void PlanCheckpoint();
  void LookAround();
  void Maintain();
  void FollowTimetable();
  Nanoseconds NextWakeUp();
  void SetRecording(bool recording);
  void Finish(std::string_view ended_by, int signal);
  void Stop(StopReason reason);
  bool KeepUpWithPrivileges();
  bool WasSignalled();
  bool RunCommand(const Command& command, const std::function<void()>& took_effect);
  std::string Respond(format::ControlVerb verb, std::string_view name);

  Launch& launch_;
  Session session_;
  PrivilegeFollower privileges_{session_};
  RecordedWindow window_{launch_, session_};
  ControlSocket socket_{launch_.process.run};
  State state_ = State::kRunning;
  bool rejoins_window_ = false;  // It left one for an ending that may not come.
  int exit_status_ = 0;
  Nanoseconds next_look_ = 0;
  Nanoseconds next_maintenance_ = 0;
  Nanoseconds next_checkpoint_ = 0;
  Nanoseconds checkpoint_cost_ = 0;
  int skipped_checkpoints_ = 0;
  Nanoseconds next_snapshot_ = kNever;
  Nanoseconds& pause_at_ = launch_.timetable.pause_at;
};

// A thread is about to leave by a raw exit call. If it is the last, that is the process's status.
void NoteRawExit(int status);

}  // namespace sampler::runtime
