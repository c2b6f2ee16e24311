#include "runtime/session/recorded_window.h"

#include "runtime/control/recorder_link.h"

namespace sampler::runtime {
namespace {

// How far the edges of the processes' windows may lie apart.
constexpr Nanoseconds kFollowInterval = 10 * kNsPerMs;

}  // namespace

bool RecordedWindow::Join() {
  if (!link_.is_open()) link_ = ConnectToRecorder(launch_.process.run);
  return link_.is_open();
}

void RecordedWindow::JoinAtStart() {
  if (!Join()) return;
  Open();
  // Not through the session, which would first book the time so far as paused.
  session_.tracker().SetRecording(true);
}

void RecordedWindow::Open() {
  launch_.pauses_after_window = !wants_recording();
  first_phase_number_ = session_.current_phase().number;
}

bool RecordedWindow::Follow() {
  next_follow_ = Now() + kFollowInterval;
  const RecorderWord word = ReadFromRecorder(link_);
  if (word == RecorderWord::kEnd) Leave(format::kEndedBySnapshot, 0);
  if (word != RecorderWord::kBegin || first_phase_number_) return false;
  session_.BeginPhase(std::string(session_.current_phase().name));
  Open();
  session_.SetRecording(true);
  return true;
}

bool RecordedWindow::Leave(std::string_view ended_by, int signal) {
  const Descriptor link = std::move(link_);
  const std::optional<std::int64_t> first = std::exchange(first_phase_number_, std::nullopt);
  if (!first) return false;
  session_.WriteTo(link, ended_by, signal, *first);
  SetRecording(wants_recording());
  session_.BeginPhase(std::string(session_.current_phase().name));
  return true;
}

void RecordedWindow::SetRecording(bool recording) {
  if (!first_phase_number_) session_.SetRecording(recording);
  launch_.pauses_after_window = first_phase_number_ && !recording;
}

}  // namespace sampler::runtime
