// The one description of a profile: its tables, and the key, type, rule and meaning of each field.
// Both writers, the reader, validation, merging and filtering work from it, and test/unit/format
// writes the JSON Schema, the page's types and the tables of docs/format.md from it.
//
// A new field or table must be optional.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "format/description.h"
#include "format/profile_format.h"

namespace sampler {

// The library, which has a Thread and a Phase of its own, says model::Thread.
inline namespace model {

using format::kNone;
using format::ThreadState;
using Nanoseconds = std::int64_t;

struct Note {
  SAMPLER_RECORD(Note);
  SAMPLER_FIELD(std::string, code, kRequired, "A word for scripts");
  SAMPLER_FIELD(std::string, text, kRequired, "A sentence for people");
};

struct Counter {
  SAMPLER_RECORD(Counter);
  SAMPLER_FIELD(std::string, name, kRequired, "perf's name for the event");
  SAMPLER_FIELD(bool, supported, kRequired, "Whether it was counted");
  SAMPLER_FIELD(std::string, reason, kRecorded, "Why not, or what the count leaves out");
};

struct Process {
  SAMPLER_RECORD(Process);
  // First: the library looks for it near the start of a file.
  SAMPLER_FIELD(std::string, run, kRequired, "Shared by all processes of one tree");
  SAMPLER_FIELD(std::int64_t, pid, kRequired, "");
  SAMPLER_FIELD(std::int64_t, parent_pid, kRequired, "");
  SAMPLER_FIELD(std::string, program, kRequired, "");
  SAMPLER_FIELD(std::vector<std::string>, command, kRequired, "Its arguments");
  SAMPLER_FIELD(std::string, title, kOptional, "What it last wrote over its arguments");
  SAMPLER_FIELD(std::string, host, kRequired, "");
  SAMPLER_FIELD(std::string, label, kOptional, "`SAMPLER_LABEL`");
  SAMPLER_FIELD(std::optional<std::int64_t>, rank, kOptional,
                "The MPI or Slurm rank, if it has one");
  SAMPLER_FIELD(std::int64_t, start_unix_us, kRequired,
                "Time 0, in microseconds since 1970. With `host` and `pid`, it identifies the "
                "process across its files.");
  SAMPLER_FIELD(std::int64_t, cores, kRequired, "Cores that the process could use at its start");
  SAMPLER_FIELD(
      std::string, ended_by, OneOf("exit exec signal snapshot checkpoint"),
      "At a checkpoint the process was still running or was killed, and the profile is incomplete");
  SAMPLER_FIELD(std::int64_t, signal, kOptional, "The number of the signal that ended it");
  SAMPLER_FIELD(std::string, engine, OneOf("cpu-timer perf-task-clock"), "What took the samples");
  SAMPLER_FIELD(std::int64_t, requested_hz, kRequired, "The rate asked for");
  SAMPLER_FIELD(double, rate_hz, kRequired, "Samples taken for each second of CPU time");
  SAMPLER_FIELD(std::int64_t, wait_hz, kRequired, "Looks at waiting threads a second, or 0");
  SAMPLER_FIELD(
      Nanoseconds, time_resolution_ns, kRecorded,
      "Above 0 once samples were merged into buckets of time, which are at most this wide");
  SAMPLER_FIELD(Nanoseconds, passes_from_ns, kOptional,
                "Above 0 once the memory cap has dropped the passes that began before this time");
  SAMPLER_FIELD(Nanoseconds, children_user_ns, kOptionalSummed,
                "The kernel's accounting for all descendants that were waited for");
  SAMPLER_FIELD(Nanoseconds, children_system_ns, kOptionalSummed, "");
  SAMPLER_FIELD(std::int64_t, heap_every_bytes, kOptional,
                "The mean gap between heap samples, at its widest; absent without `SAMPLER_HEAP`");
  SAMPLER_FIELD(std::vector<Counter>, counters, kRecorded, "The perf events that were asked for");
  SAMPLER_FIELD(std::vector<Note>, notes, kRecorded, "Each thing that limits the data");
};

struct MemoryReading {
  SAMPLER_RECORD(MemoryReading);
  SAMPLER_FIELD(Nanoseconds, time_ns, kRequired, "");
  SAMPLER_FIELD(std::int64_t, heap_bytes, kRequired, "Live in the heap, by its samples");
  SAMPLER_FIELD(std::int64_t, mapped_bytes, kRequired, "In the program's own anonymous mappings");
  SAMPLER_FIELD(std::int64_t, resident_bytes, kRequired, "By the kernel; 0 if unknown");
  SAMPLER_FIELD(std::int64_t, profiler_bytes, kRequired, "About this much of that is Sampler's");
};

struct Phase {
  SAMPLER_RECORD(Phase);
  SAMPLER_FIELD(Ref<Process>, process, kRequired, "");
  SAMPLER_FIELD(std::int64_t, number, kRequired, "From 1", 1);
  SAMPLER_FIELD(std::int64_t, last_number, kOptional,
                "Present if several phases were folded at the memory cap", 1);
  SAMPLER_FIELD(std::string, name, kOptional, "");
  SAMPLER_FIELD(std::int64_t, snapshot, kOptional, "The N of the `.phase<N>.json` that holds it");
  SAMPLER_FIELD(Nanoseconds, start_ns, kRequired, "");
  SAMPLER_FIELD(Nanoseconds, end_ns, kRequired, "");
  SAMPLER_FIELD(Nanoseconds, wall_ns, kSummed, "Without paused time");
  SAMPLER_FIELD(Nanoseconds, sampler_cpu_ns, kSummed,
                "The profiler's own thread, which is in no other total");
  SAMPLER_FIELD(std::int64_t, lost_samples, kSummed, "");
  SAMPLER_FIELD(std::int64_t, peak_memory_bytes, kSummed, "Of the process, up to the phase's end");
  SAMPLER_FIELD(std::vector<MemoryReading>, memory, kOptional,
                "With `SAMPLER_HEAP`: the process's memory over time, in order");
};

struct Thread {
  SAMPLER_RECORD(Thread);
  SAMPLER_FIELD(Ref<Process>, process, kRequired, "");
  SAMPLER_FIELD(std::int64_t, tid, kRequired, "0 for `[other threads]`");
  SAMPLER_FIELD(std::string, name, kRequired, "");
  SAMPLER_FIELD(Nanoseconds, start_ns, kRequired, "");
  SAMPLER_FIELD(Nanoseconds, end_ns, kRequired, "");
  SAMPLER_FIELD(std::int64_t, count, kOptionalSummed, "How many threads it stands for; 1 if absent",
                1);
};

using EventCounts = std::map<std::string, std::int64_t>;

struct ThreadTotals {
  SAMPLER_RECORD(ThreadTotals);
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "");
  SAMPLER_FIELD(Nanoseconds, user_ns, kSummed, "");
  SAMPLER_FIELD(Nanoseconds, system_ns, kSummed, "");
  SAMPLER_FIELD(Nanoseconds, ready_ns, kSummed, "Waiting for a core");
  SAMPLER_FIELD(Nanoseconds, blocked_ns, kSummed, "The four times add up to the thread's life");
  SAMPLER_FIELD(std::int64_t, voluntary_switches, kSummed, "");
  SAMPLER_FIELD(std::int64_t, involuntary_switches, kSummed, "");
  SAMPLER_FIELD(std::int64_t, minor_faults, kSummed, "");
  SAMPLER_FIELD(std::int64_t, major_faults, kSummed, "");
  SAMPLER_FIELD(std::int64_t, migrations, kSummed, "");
  SAMPLER_FIELD(EventCounts, counters, kOptionalSummed, "The count of each perf event");

  Nanoseconds cpu_ns() const { return user_ns + system_ns; }
  Nanoseconds wall_ns() const { return cpu_ns() + ready_ns + blocked_ns; }
};

struct Module {
  SAMPLER_RECORD(Module);
  SAMPLER_FIELD(std::string, name, kRequired, "");
  SAMPLER_FIELD(std::string, path, kRequired, "");
  SAMPLER_FIELD(std::string, build_id, WithSchema(R"("pattern": "^[0-9a-f]*$")"), "Hex, or empty");
  SAMPLER_FIELD(bool, is_program, kOptional, "");
  SAMPLER_FIELD(bool, symbolized, kOptional,
                "Its locations have been looked up in its debug information");
};

struct Function {
  SAMPLER_RECORD(Function);
  SAMPLER_FIELD(std::string, name, kRequired, "Demangled");
  SAMPLER_FIELD(std::string, symbol, kOptional, "The mangled name, if it differs");
  SAMPLER_FIELD(Ref<Module>, module, kRequired, "", kNone);
  SAMPLER_FIELD(std::uint64_t, offset, kRequired, "Of its start");
  SAMPLER_FIELD(bool, named, kRequired, "False if its name is `module+0xoffset`", true);
  SAMPLER_FIELD(std::vector<std::string>, aliases, kOptional,
                "The symbols of up to 16 other functions with the same code");
};

struct SourceLine {
  SAMPLER_RECORD(SourceLine);
  SAMPLER_FIELD(std::int32_t, number, WithSchema(R"("exclusiveMinimum": 0)"), "From 1");
  SAMPLER_FIELD(std::string, text, kRequired, "");
};

struct SourceFile {
  SAMPLER_RECORD(SourceFile);
  SAMPLER_FIELD(std::string, path, kRequired, "");
  SAMPLER_FIELD(std::vector<SourceLine>, lines, kOptional, "Those near its locations, in order");
};

struct Location {
  SAMPLER_RECORD(Location);
  static constexpr bool kInColumns = true;
  SAMPLER_FIELD(Ref<Function>, function, kRequired, "");
  SAMPLER_FIELD(std::uint64_t, offset, kRequired, "In the function's module");
  SAMPLER_FIELD(Ref<SourceFile>, file, kOptional, "", kNone);
  SAMPLER_FIELD(std::int32_t, line, kOptional, "");
  SAMPLER_FIELD(bool, inlined, kOptional, "The function was inlined into the frame above it");
};

struct Stack {
  SAMPLER_RECORD(Stack);
  static constexpr bool kInColumns = true;
  SAMPLER_FIELD(Ref<Stack>, parent, kRequired, "The caller's stack, which has a lower index",
                kNone);
  SAMPLER_FIELD(Ref<Location>, location, kRequired, "The innermost frame");
};

struct Lock {
  SAMPLER_RECORD(Lock);
  SAMPLER_FIELD(std::string, name, kRequired,
                "The symbol, with `+0xoffset` inside a larger object, or else the address. Of a "
                "file lock, the path.");
};

struct Wait {
  SAMPLER_RECORD(Wait);
  SAMPLER_FIELD(std::string, reason, kRequired, "");
  SAMPLER_FIELD(Ref<Lock>, lock, kOptional, "For a lock, semaphore or futex", kNone);
  SAMPLER_FIELD(Ref<Thread>, holder_thread, kOptional, "", kNone);
  SAMPLER_FIELD(Ref<Stack>, holder_stack, kOptional, "Absent where the hold was too short to know",
                kNone);
};

struct Section {
  SAMPLER_RECORD(Section);
  SAMPLER_FIELD(std::string, name, kRequired, "");
};

using SectionSet = std::vector<Ref<Section>>;

struct CpuMode {
  SAMPLER_RECORD(CpuMode);
  SAMPLER_FIELD(bool, system, kRequired, "In the kernel, or else in user mode");
  SAMPLER_FIELD(std::string, cause, kOptional,
                "Of system time: the call's name, `system call` or `page fault`");
  SAMPLER_FIELD(bool, spinning, kOptional, "At the instruction with which a busy wait pauses");
};

struct Sample {
  SAMPLER_RECORD(Sample);
  static constexpr bool kInColumns = true;
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "");
  SAMPLER_FIELD(Ref<Stack>, stack, kRequired, "");
  SAMPLER_FIELD(ThreadState, state, kRequired, "0 running, 1 ready, 2 blocked");
  SAMPLER_FIELD(Nanoseconds, time_ns, kRequired, "The start of the time that the row stands for");
  SAMPLER_FIELD(Nanoseconds, duration_ns, kSummed, "The length of that time");
  SAMPLER_FIELD(std::int32_t, count, kSummed,
                "Observations behind the row; 0 for `[unsampled]`, which has no place in time but "
                "its thread and phase",
                1);
  SAMPLER_FIELD(std::int32_t, core, kRequired, "Where it ran; `-1` if it didn't, or if unknown",
                kNone);
  SAMPLER_FIELD(Ref<Wait>, wait, kOptional, "For a blocked row", kNone);
  SAMPLER_FIELD(Ref<SectionSet>, section_set, kOptional, "The sections that were open", kNone);
  SAMPLER_FIELD(Ref<CpuMode>, cpu_mode, kOptional, "For a running row, if it is known", kNone);
  SAMPLER_FIELD(Nanoseconds, resolution_ns, kOptional,
                "The row lies somewhere in this much time from `time_ns` on. If 0, the process's "
                "`time_resolution_ns` holds.");
  SAMPLER_FIELD(Nanoseconds, seen_ns, kOptional,
                "When it was observed, which tells the passes that it lies in; 0 if unknown");
};

struct DeadlockMember {
  SAMPLER_RECORD(DeadlockMember);
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Stack>, stack, kRequired, "");
  SAMPLER_FIELD(Ref<Lock>, lock, kRequired, "It waits for this, which the next member holds");
};

struct Deadlock {
  SAMPLER_RECORD(Deadlock);
  SAMPLER_FIELD(Nanoseconds, time_ns, kRequired, "When it was seen");
  SAMPLER_FIELD(std::vector<DeadlockMember>, members, kRequired, "The first one follows the last");
};

// Stored as an array of these three.
struct DurationBucket {
  Nanoseconds low_ns = 0;
  Nanoseconds high_ns = 0;
  std::int64_t count = 0;

  bool operator==(const DurationBucket&) const = default;
};

struct Durations {
  SAMPLER_RECORD(Durations);
  SAMPLER_FIELD(Nanoseconds, total_ns, kSummed, "Recursion counts once");
  SAMPLER_FIELD(Nanoseconds, min_ns, kRequired, "");
  SAMPLER_FIELD(Nanoseconds, max_ns, kRequired, "");
  SAMPLER_FIELD(std::vector<DurationBucket>, histogram, kRequired, "");
};

struct SectionTotals {
  SAMPLER_RECORD(SectionTotals);
  SAMPLER_FIELD(Ref<Section>, section, kRequired, "");
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "");
  SAMPLER_FIELD(std::int64_t, count, kSummed, "Passes");
  SAMPLER_FIELD(std::int64_t, left_open, kOptionalSummed, "Starts without a stop");
  SAMPLER_FIELD(std::int64_t, unmatched_stops, kOptionalSummed, "Stops without a start");
  SAMPLER_FIELD(Durations, durations, kRequired, "Of the passes");
};

struct Probe {
  SAMPLER_RECORD(Probe);
  SAMPLER_FIELD(std::string, name, kRequired, "");
  SAMPLER_FIELD(std::string, module, kOptional, "Its module's name");
  SAMPLER_FIELD(bool, timed, kOptional, "");
  SAMPLER_FIELD(std::string, problem, kOptional, "Why it was not probed");
  SAMPLER_FIELD(std::string, caveat, kOptional, "What its figures include or leave out");
  SAMPLER_FIELD(bool, instrumented, kOptional, "Counted through `-finstrument-functions`");
};

struct CallTotals {
  SAMPLER_RECORD(CallTotals);
  SAMPLER_FIELD(Ref<Probe>, probe, kRequired, "");
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "");
  SAMPLER_FIELD(std::int64_t, count, kSummed, "Calls");
  SAMPLER_FIELD(Durations, durations, kOptional, "Of the timed calls");
};

struct Call {
  SAMPLER_RECORD(Call);
  SAMPLER_FIELD(Ref<Probe>, probe, kRequired, "");
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "");
  SAMPLER_FIELD(Ref<Stack>, stack, kRequired, "");
  SAMPLER_FIELD(std::int32_t, core, kRequired, "`-1` if unknown", kNone);
  SAMPLER_FIELD(Nanoseconds, time_ns, kRequired, "Its start");
  SAMPLER_FIELD(std::optional<Nanoseconds>, duration_ns, kOptional, "Absent if untimed");
  SAMPLER_FIELD(std::string, kept_as, OneOf("first sampled slowest"), "");
};

struct Pass {
  SAMPLER_RECORD(Pass);
  static constexpr bool kInColumns = true;
  SAMPLER_FIELD(Ref<Probe>, probe, kOptional, "For a call", kNone);
  SAMPLER_FIELD(Ref<Section>, section, kOptional, "For a section", kNone);
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "That in which it ended");
  SAMPLER_FIELD(Nanoseconds, time_ns, kRequired, "Its start");
  SAMPLER_FIELD(Nanoseconds, duration_ns, kSummed, "");
};

struct PathStep {
  SAMPLER_RECORD(PathStep);
  static constexpr bool kInColumns = true;
  SAMPLER_FIELD(std::int64_t, id, kRequired, "From 1, and the same in all files of its process");
  SAMPLER_FIELD(std::int64_t, previous, kRequired,
                "The `id` of the step that it had to follow; 0 at the start of the process");
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "");
  SAMPLER_FIELD(Ref<Stack>, stack, kRequired, "");
  SAMPLER_FIELD(ThreadState, state, kRequired, "0 running, 1 ready, 2 blocked");
  SAMPLER_FIELD(Nanoseconds, time_ns, kRequired, "Its start");
  SAMPLER_FIELD(Nanoseconds, duration_ns, kSummed, "As measured; it is never scaled");
  SAMPLER_FIELD(Nanoseconds, resolution_ns, kOptional,
                "If it was folded at the memory cap: it lies somewhere in this much time");
  SAMPLER_FIELD(Nanoseconds, joined_ns, kOptional,
                "When its thread was last woken by another, and so joined this chain");
  SAMPLER_FIELD(std::int32_t, count, kSummed, "Observations behind it", 1);
  SAMPLER_FIELD(std::int32_t, core, kOptional, "", kNone);
  SAMPLER_FIELD(Ref<Wait>, wait, kOptional, "", kNone);
  SAMPLER_FIELD(Ref<SectionSet>, section_set, kOptional, "", kNone);
  SAMPLER_FIELD(bool, timed_out, kOptional, "The wait ended by its timeout");
};

struct PathMark {
  SAMPLER_RECORD(PathMark);
  SAMPLER_FIELD(std::string, kind, OneOf("last exit spawn reap"),
                "The thread's path so far ends; it calls `exit` or `exec`; it starts a child; it "
                "learns of a child's end");
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "");
  SAMPLER_FIELD(std::int64_t, step, kRequired, "The `id` of the step that leads here");
  SAMPLER_FIELD(Nanoseconds, time_ns, kRequired, "");
  SAMPLER_FIELD(std::int64_t, child_pid, kOptional, "Absent after `system` and `popen`");
  SAMPLER_FIELD(Nanoseconds, waited_ns, kOptional, "How long before a `reap` its wait began");
};

struct PathPiece {
  SAMPLER_RECORD(PathPiece);
  static constexpr bool kInColumns = true;
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "");
  SAMPLER_FIELD(Ref<Stack>, stack, kRequired, "");
  SAMPLER_FIELD(std::int32_t, cause, kRequired,
                "0 running, 1 waiting for a core, 2 for the outside, 3 for a timeout, 4 for an "
                "unknown waker, 5 for a process to start or end");
  SAMPLER_FIELD(Nanoseconds, time_ns, kRequired, "");
  SAMPLER_FIELD(Nanoseconds, duration_ns, kSummed, "");
  SAMPLER_FIELD(Nanoseconds, resolution_ns, kOptional, "");
  SAMPLER_FIELD(std::int32_t, count, kSummed, "", 1);
  SAMPLER_FIELD(std::int32_t, core, kOptional, "", kNone);
  SAMPLER_FIELD(Ref<Wait>, wait, kOptional, "", kNone);
  SAMPLER_FIELD(Ref<SectionSet>, section_set, kOptional, "", kNone);
};

struct HeapBlock {
  SAMPLER_RECORD(HeapBlock);
  static constexpr bool kInColumns = true;
  SAMPLER_FIELD(Ref<Thread>, thread, kRequired, "That allocated it");
  SAMPLER_FIELD(Ref<Phase>, phase, kRequired, "The first in which it is alive");
  SAMPLER_FIELD(Ref<Stack>, stack, kRequired, "It ends at the caller of the allocator");
  SAMPLER_FIELD(Nanoseconds, born_ns, kRequired, "");
  SAMPLER_FIELD(Nanoseconds, freed_ns, kRequired, "0 if it was not freed");
  SAMPLER_FIELD(std::int64_t, size, kSummed, "The bytes that the row's samples asked for");
  SAMPLER_FIELD(std::int64_t, bytes, kSummed, "The bytes that the row stands for");
  SAMPLER_FIELD(std::int64_t, count, kSummed, "The allocations that it stands for", 1);
  SAMPLER_FIELD(std::int32_t, samples, kOptionalSummed, "Above 1 once merged at the memory cap", 1);
  SAMPLER_FIELD(std::int32_t, core, kOptional, "`-1` if unknown", kNone);
  SAMPLER_FIELD(bool, brief, kOptional, "It was freed within a millisecond");
  SAMPLER_FIELD(bool, held_over, kOptional,
                "It is held, but was allocated outside what the profile covers");
  SAMPLER_FIELD(bool, mapping, kOptional,
                "No part of the heap: anonymous memory that the program mapped by itself");
  SAMPLER_FIELD(Ref<SectionSet>, section_set, kOptional, "The sections that were open", kNone);
};

struct Profile {
  SAMPLER_RECORD(Profile);
  SAMPLER_FIELD(Table<Process>, processes, WithSchema(R"("minItems": 1)"),
                "One, unless profiles were merged");
  SAMPLER_FIELD(Table<Phase>, phases, kRequired,
                "They divide a process's life with no gap or overlap");
  SAMPLER_FIELD(Table<Thread>, threads, kRequired, "");
  SAMPLER_FIELD(Table<ThreadTotals>, thread_totals, kRequired,
                "The kernel's accounting for each thread in each phase");
  SAMPLER_FIELD(Table<Module>, modules, kRequired, "Programs and libraries");
  SAMPLER_FIELD(Table<Function>, functions, kRequired, "");
  SAMPLER_FIELD(Table<SourceFile>, files, kOptional, "Source files");
  SAMPLER_FIELD(Table<Location>, locations, kRequired, "Places in the code");
  SAMPLER_FIELD(Table<Stack>, stacks, kRequired, "");
  SAMPLER_FIELD(Table<Sample>, samples, kRequired, "Where the time went, in no particular order");
  SAMPLER_FIELD(Table<CpuMode>, cpu_modes, kOptional, "User time, and the kinds of system time");
  SAMPLER_FIELD(Table<Wait>, waits, kOptional, "Why threads were blocked");
  SAMPLER_FIELD(Table<Lock>, locks, kOptional, "");
  SAMPLER_FIELD(Table<Deadlock>, deadlocks, kOptional, "");
  SAMPLER_FIELD(Table<Section>, sections, kOptional, "Marked sections");
  SAMPLER_FIELD(Table<SectionSet>, section_sets, kOptional, "Sections that were open together");
  SAMPLER_FIELD(Table<SectionTotals>, section_totals, kOptional, "");
  SAMPLER_FIELD(Table<Probe>, probes, kOptional, "The functions whose calls were asked for");
  SAMPLER_FIELD(Table<CallTotals>, call_totals, kOptional, "");
  SAMPLER_FIELD(Table<Call>, calls, kOptional, "The calls that were kept");
  SAMPLER_FIELD(Table<Pass>, passes, kOptional,
                "The timed calls, and passes through sections, in which a sample fell");
  SAMPLER_FIELD(Table<PathStep>, path_steps, kOptional,
                "With `SAMPLER_CRITICAL_PATH`: chains, each of which leads back to the start");
  SAMPLER_FIELD(Table<PathMark>, path_marks, kOptional,
                "Where those chains end, and where they meet other processes");
  SAMPLER_FIELD(Table<PathPiece>, critical_path, kOptional,
                "The chain that the command chose. A filtered profile has only this.");
  SAMPLER_FIELD(Table<HeapBlock>, heap_blocks, kOptional,
                "The birth and death of each sampled block, in no particular order");

  // In no file: when each run began, whose first process a filter may have removed.
  std::map<std::string, std::int64_t> run_start_unix_us;
  // Nor these: what to know about `critical_path`, and the time that it should have and lacks.
  std::vector<std::string> path_notes;
  Nanoseconds path_gap_ns = 0;
};

// Where the rows of this type are: `profile.*kTableOf<Thread>.member`.
template <typename Row>
inline constexpr auto kTableOf = FindField<Profile, Table<Row>>();

}  // namespace model
}  // namespace sampler
