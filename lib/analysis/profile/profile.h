// The profile model: plain tables that refer to each other by index, as in the JSON file
// (docs/format.md). Filters turn a Profile into a Profile; views and exports only read one.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "format/profile_format.h"

namespace sampler {

using format::kNone;
using format::ThreadState;

// A position in one of the profile's tables, or kNone where a field allows it.
using Index = std::int32_t;
using Nanoseconds = std::int64_t;

// Something that the reader of a profile should know, such as a limit that was reached.
struct Note {
  std::string code;
  std::string text;
};

struct Counter {
  std::string name;
  bool supported = false;
  std::string reason;  // Why it was not counted, or what it leaves out.
};

struct Process {
  std::int64_t pid = 0;
  std::int64_t parent_pid = 0;
  std::string program;
  std::vector<std::string> command;
  std::string host;
  std::string run;  // Shared by all processes of one tree.
  std::string label;
  std::optional<std::int64_t> rank;
  std::int64_t start_unix_us = 0;  // With host and pid, identifies the process across its files.
  std::int64_t cores = 0;
  std::string ended_by;  // One of format::kEndedBy*.
  std::int64_t signal = 0;
  std::string engine;
  std::int64_t requested_hz = 0;
  double rate_hz = 0;
  std::int64_t wait_hz = 0;
  Nanoseconds time_resolution_ns = 0;
  std::vector<Counter> counters;
  std::vector<Note> notes;
};

struct Phase {
  Index process = 0;
  std::int64_t number = 1;
  std::int64_t last_number = 1;  // Above `number` if phases were folded at the memory cap.
  std::string name;
  std::int64_t snapshot = 0;  // The N of the .phase<N>.json file that holds it, or 0.
  Nanoseconds start_ns = 0;
  Nanoseconds end_ns = 0;
  Nanoseconds wall_ns = 0;  // Without the time spent paused.
  Nanoseconds sampler_cpu_ns = 0;
  std::int64_t lost_samples = 0;
  std::int64_t peak_memory_bytes = 0;
};

struct Thread {
  Index process = 0;
  std::int64_t tid = 0;
  std::string name;
  Nanoseconds start_ns = 0;
  Nanoseconds end_ns = 0;
  std::int64_t count = 1;  // How many threads the entry stands for; differs from 1 for tid 0.
};

// The kernel's accounting for one thread in one phase.
struct ThreadTotals {
  Index thread = 0;
  Index phase = 0;
  Nanoseconds user_ns = 0;
  Nanoseconds system_ns = 0;
  Nanoseconds ready_ns = 0;
  Nanoseconds blocked_ns = 0;
  std::int64_t voluntary_switches = 0;
  std::int64_t involuntary_switches = 0;
  std::int64_t minor_faults = 0;
  std::int64_t major_faults = 0;
  std::int64_t migrations = 0;
  std::map<std::string, std::int64_t> counters;

  Nanoseconds cpu_ns() const { return user_ns + system_ns; }
  Nanoseconds wall_ns() const { return cpu_ns() + ready_ns + blocked_ns; }
};

struct Module {
  std::string name;
  std::string path;
  std::string build_id;
  bool is_program = false;
  bool symbolized = false;  // All its locations have been looked up in its debug information.
};

struct Function {
  std::string name;
  std::string symbol;  // The mangled name, if it differs.
  Index module = kNone;
  std::uint64_t offset = 0;
  bool named = true;  // False if `name` is made up from the module and the offset.
};

struct SourceLine {
  std::int32_t number = 0;
  std::string text;
};

struct SourceFile {
  std::string path;
  std::vector<SourceLine> lines;  // Those near a location, in order. Empty if the text is unknown.
};

struct Location {
  Index function = 0;
  std::uint64_t offset = 0;  // In the function's module. For a caller: inside its call instruction.
  Index file = kNone;
  std::int32_t line = 0;
  bool inlined = false;  // The function was inlined into the frame above it.
};

// A stack is its innermost frame plus the stack of its caller, which has a lower index.
struct Stack {
  Index parent = kNone;
  Index location = 0;
};

struct Lock {
  std::string name;
};

struct Wait {
  std::string reason;
  Index lock = kNone;
  Index holder_thread = kNone;
  Index holder_stack = kNone;  // kNone where the hold was too short to know.
};

struct Sample {
  Nanoseconds time_ns = 0;
  Nanoseconds duration_ns = 0;
  Index thread = 0;
  Index phase = 0;
  Index stack = 0;
  Index wait = kNone;
  Index section_set = kNone;
  std::int32_t count = 1;  // Observations behind the row; 0 for [unsampled].
  std::int32_t core = kNone;
  ThreadState state = ThreadState::kRunning;
};

// Each member waits for a lock that the next one holds, and the last for one of the first's.
struct Deadlock {
  struct Member {
    Index thread = 0;
    Index stack = 0;
    Index lock = 0;
  };
  Nanoseconds time_ns = 0;
  std::vector<Member> members;
};

// The lengths of a section's passes or of a function's calls.
struct Durations {
  struct Bucket {
    Nanoseconds low_ns = 0;
    Nanoseconds high_ns = 0;
    std::int64_t count = 0;
  };
  Nanoseconds total_ns = 0;  // Recursion counts once.
  Nanoseconds min_ns = 0;
  Nanoseconds max_ns = 0;
  std::vector<Bucket> histogram;
};

struct Section {
  std::string name;
};

struct SectionTotals {
  Index section = 0;
  Index thread = 0;
  Index phase = 0;
  std::int64_t count = 0;
  std::int64_t left_open = 0;
  std::int64_t unmatched_stops = 0;
  Durations durations;
};

// A function whose calls were asked for.
struct Probe {
  std::string name;
  std::string module;
  bool timed = false;
  std::string problem;        // Why it was not probed; empty if it was.
  std::string caveat;         // What its figures include or leave out, if that could surprise.
  bool instrumented = false;  // Its calls were reported by code that the compiler added.
};

struct CallTotals {
  Index probe = 0;
  Index thread = 0;
  Index phase = 0;
  std::int64_t count = 0;
  Durations durations;
};

// One kept call.
struct Call {
  Index probe = 0;
  Index thread = 0;
  Index phase = 0;
  Index stack = 0;
  std::int32_t core = kNone;
  Nanoseconds time_ns = 0;
  std::optional<Nanoseconds> duration_ns;
  std::string kept_as;  // first, sampled or slowest.
};

struct Profile {
  std::vector<Process> processes;
  std::vector<Phase> phases;
  std::vector<Thread> threads;
  std::vector<ThreadTotals> thread_totals;
  std::vector<Module> modules;
  std::vector<Function> functions;
  std::vector<SourceFile> files;
  std::vector<Location> locations;
  std::vector<Stack> stacks;
  std::vector<Sample> samples;
  std::vector<Lock> locks;
  std::vector<Wait> waits;
  std::vector<Deadlock> deadlocks;
  std::vector<Section> sections;
  std::vector<std::vector<Index>> section_sets;
  std::vector<SectionTotals> section_totals;
  std::vector<Probe> probes;
  std::vector<CallTotals> call_totals;
  std::vector<Call> calls;

  // In no file: when each run began, whose first process a filter may have removed (origins.h).
  std::map<std::string, std::int64_t> run_start_unix_us;
};

}  // namespace sampler
