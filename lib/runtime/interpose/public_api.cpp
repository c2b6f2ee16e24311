// What <sampler/sampler.h> and `#pragma profile` call, and gprof's moncontrol.
#include "runtime/control/commands.h"
#include "runtime/counters/thread_sections.h"
#include "runtime/session/startup.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/messages.h"
#include "runtime/sys/real_functions.h"
#include "sampler/sampler.h"

namespace sampler::runtime {
namespace {

// A hung disk must not hang the host for good.
constexpr Nanoseconds kLongestWait = 30 * kNsPerSecond;

// Returns whether the command succeeded.
bool Control(Command::Kind kind, const char* name = nullptr) {
  const ErrnoSaver errno_saver;
  StartProfiling();  // Another library's constructor may call before ours has run.
  if (!IsProfilingThisProcess()) return false;
  Command command{.kind = kind};
  if (name != nullptr) command.name.Assign(name);
  const bool succeeded = PostCommand(command, Await::kCompletion, kLongestWait);
  PrintQueuedMessages();
  return succeeded;
}

void SetRecording(bool recording) { Control(recording ? Command::kResume : Command::kPause); }

[[gnu::always_inline]] inline SectionTally* FindSection(const char* name) {
  SectionTally* section = t_sections != nullptr ? t_sections->FindRecent(name) : nullptr;
  return section != nullptr ? section : ThreadSections::FindOwn(name);
}

}  // namespace

SAMPLER_EXPORT void sampler_runtime_pause() { SetRecording(false); }

SAMPLER_EXPORT void sampler_runtime_resume() { SetRecording(true); }

SAMPLER_EXPORT void moncontrol(int mode) noexcept {
  SetRecording(mode != 0);
  Real().moncontrol(mode);  // The program may be built for gprof too.
}

SAMPLER_EXPORT void sampler_runtime_reset() { Control(Command::kReset); }

SAMPLER_EXPORT void sampler_runtime_phase(const char* name) { Control(Command::kBeginPhase, name); }

SAMPLER_EXPORT int sampler_runtime_snapshot(const char* name) {
  return Control(Command::kSnapshot, name) ? SAMPLER_SNAPSHOT_WRITTEN : SAMPLER_SNAPSHOT_FAILED;
}

SAMPLER_EXPORT SAMPLER_SIGNAL_SAFE void sampler_runtime_section_start(const char* name,
                                                                      const void* frame) {
  if (SectionTally* section = FindSection(name)) {
    section->Start(Activation::OfFrame(frame), t_sheet->memory);
  }
}

SAMPLER_EXPORT SAMPLER_SIGNAL_SAFE void sampler_runtime_section_stop(const char* name,
                                                                     const void* frame) {
  if (SectionTally* section = FindSection(name)) {
    section->Stop(Activation::OfFrame(frame), *t_sheet);
  }
}

}  // namespace sampler::runtime
