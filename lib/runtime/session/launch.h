// What the host's side hands to the collector. It lives in the host's arena, and so survives fork.
#pragma once

#include <string>

#include "format/settings.h"
#include "runtime/collector/thread_tracker.h"
#include "runtime/output/process_info.h"

namespace sampler::runtime {

// When the settings have the collector act by itself. A forked child goes on with its parent's.
struct Timetable {
  Nanoseconds resume_at = kNever;
  Nanoseconds pause_at = kNever;
  Nanoseconds recording_left_ns = kNever;
};

struct Launch {
  format::Settings settings;
  ProcessInfo process;
  FirstThread first_thread;
  Timetable timetable;
  Nanoseconds timetable_age_ns = 0;  // It may have begun in an earlier program of the run.
  bool pauses_after_window = false;  // It records only because `sampler record` does.
  std::int64_t requested_hz = 0;
  std::string unwinder_problem;

  // Whether to say at the start that the output path is unusable.
  bool checks_output = false;
};

// Never destroyed: the collector and other threads use it while exit handlers run.
inline constinit Launch* g_launch = nullptr;

}  // namespace sampler::runtime
