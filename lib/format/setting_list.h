// Every SAMPLER_* environment variable, and the flag of `sampler run` that sets it.
#pragma once

#include <array>
#include <string_view>

namespace sampler::format {

struct SettingInfo {
  std::string_view variable;
  std::string_view flag;        // Empty if `sampler run` has none.
  std::string_view value_name;  // Empty for a switch, whose flag sets the variable to 1.
  std::string_view help;
};

inline constexpr auto kSettingList = std::to_array<SettingInfo>({
    {"SAMPLER_OUTPUT", "--output", "PATH",
     "File or folder for the profile; %e program, %p pid, %h host, %r MPI rank"},
    {"SAMPLER_HZ", "--hz", "N", "CPU samples a second (default 250, or the kernel's tick)"},
    {"SAMPLER_SIGNAL", "--signal", "NAME", "Signal that writes a snapshot (default USR2), or none"},
    {"SAMPLER_QUIET", "--quiet", "", "Print nothing but problems"},
    {"SAMPLER_MODE", "--mode", "wall|cpu", "cpu leaves out the stacks of waiting threads"},
    {"SAMPLER_WAIT_HZ", "--wait-hz", "N", "Looks at waiting threads a second (default 100)"},
    {"SAMPLER_CRITICAL_PATH", "--critical-path", "",
     "Follow hand-offs between threads, to find what held up the end"},
    {"SAMPLER_HEAP", "--heap", "", "Profile the heap too: who allocates, and who holds memory"},
    {"SAMPLER_HEAP_EVERY", "--heap-every", "SIZE",
     "Mean bytes between heap samples (default 512K; 1 is exact)"},
    {"SAMPLER_COUNTERS", "--counters", "LIST", "perf events to count, such as cycles,page-faults"},
    {"SAMPLER_CHILDREN", "--children", "0|1", "Profile child processes too (default 1)"},
    {"SAMPLER_MEMORY", "--memory", "SIZE", "Cap on the profiler's memory (default 64M)"},
    {"SAMPLER_START", "--start", "running|paused", "paused records nothing until resumed"},
    {"SAMPLER_DELAY", "--delay", "TIME", "Start recording after this long, such as 5s"},
    {"SAMPLER_DURATION", "--duration", "TIME", "Pause after recording this long, such as 1m"},
    {"SAMPLER_SNAPSHOT_EVERY", "--snapshot-every", "TIME", "Write a snapshot at this interval"},
    {"SAMPLER_KEEP_SNAPSHOTS", "--keep-snapshots", "N", "Keep only the last N snapshot files"},
    {"SAMPLER_TOGGLE_SIGNAL", "--toggle-signal", "NAME", "Signal that pauses and resumes"},
    {"SAMPLER_COUNT", "--count", "NAMES",
     "Count every call of these functions, such as parse,ns::*"},
    {"SAMPLER_TIME", "--time", "NAMES", "Count and time every call of these functions"},
    {"SAMPLER_COLLECT_IN", "--collect-in", "NAMES", "Record a thread only inside these functions"},
    {"SAMPLER_SNAPSHOT_BEFORE", "--snapshot-before", "NAMES",
     "Write a snapshot when one of these functions is called"},
    {"SAMPLER_SNAPSHOT_AFTER", "--snapshot-after", "NAMES",
     "Write a snapshot when one of these functions returns"},
    {"SAMPLER_INSTRUMENTED", "--instrumented", "",
     "Count and time all functions built with -finstrument-functions"},
    {"SAMPLER_LABEL", "--label", "TEXT", "A name for this run, such as a revision"},
    {"SAMPLER_RUN", "", "", "Set by Sampler for child processes: the run that they belong to"},
});

}  // namespace sampler::format
