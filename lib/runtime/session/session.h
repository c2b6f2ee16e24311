// One process's recording, and all that can be done to it. Only the collector touches it.
#pragma once

#include <string>
#include <string_view>

#include "runtime/collector/thread_tracker.h"
#include "runtime/output/profile_files.h"
#include "runtime/output/profile_writer.h"
#include "runtime/session/launch.h"

namespace sampler::runtime {

class Session {
 public:
  explicit Session(Launch& launch);

  void SetRecording(bool recording);
  void Reset();
  void BeginPhase(std::string_view name);

  // Ends the current phase, calls `phase_ended`, and writes all phases since the last snapshot
  // that could be written.
  WriteResult Snapshot(std::string_view name, const std::function<void()>& phase_ended);

  // Writes the whole run so far to the exit file. Returns whether the process has one now.
  bool WriteExitFile(std::string_view ended_by, int signal, bool even_without_samples);

  // The same for the last time, with the lines that sum up the sections.
  void Finish(std::string_view ended_by, int signal);

  // Writes the phases from that number on to what is no file of this process's.
  void WriteTo(const Descriptor& stream, std::string_view ended_by, int signal,
               std::int64_t first_phase_number);

  // Returns the CPU time that the next one will cost too.
  Nanoseconds WriteCheckpoint();

  // Whether what is new since the last one is worth writing the whole run again.
  bool HasMuchNewForCheckpoint() const;

  // Reads what is new, and stays within the memory cap.
  void Collect();

  // Finds the functions of all samples so far, while their libraries are loaded.
  void NameCode();

  // The host may lower its limits on memory and descriptors at any time.
  void FollowLimits();

  // A process that gives up root may no longer be able to create its profile, so it is made now.
  void BeforePrivilegeChange(bool concerns_any_user = false);

  // Closes every descriptor: the collector's thread is about to end, and its table with it.
  void Suspend();

  // Opens them again, before the host can change its root folder.
  void Resume();

  // As JSON, with the path of a snapshot if there is one.
  std::string Status(std::string_view snapshot_path);

  const Phase& current_phase() { return recording_.ledger.current_phase(); }
  ThreadTracker& tracker() { return tracker_; }
  Nanoseconds next_nudge() { return tracker_.off_tick().next_nudge(); }
  Notes& notes() { return recording_.notes; }

 private:
  ProfileHeader PrepareToWrite(std::string_view ended_by, int signal);
  WriteResult Write(std::string_view ended_by, int signal, std::int64_t snapshot,
                    Index first_phase);
  void Report(const WriteResult& result, bool announce);
  void NoteTakenSignals();
  bool has_samples() const;

  Launch& launch_;
  ProfileFiles files_;
  Recording recording_;
  ThreadTracker tracker_;
  std::int64_t snapshots_ = 0;
  std::size_t rows_at_checkpoint_ = 0;
  bool reported_failure_ = false;  // One line is enough.
  long descriptor_limit_ = DescriptorLimit();
  std::uint32_t seen_unloads_ = g_unload_count;
  Nanoseconds last_collected_at_ = 0;
};

}  // namespace sampler::runtime
