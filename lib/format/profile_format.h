// What the writers and the reader of a profile agree on. docs/format.md describes the file.
#pragma once

#include <cstdint>
#include <string_view>

namespace sampler::format {

inline constexpr std::string_view kFormatName = "sampler-profile";
inline constexpr int kFormatVersion = 1;
inline constexpr std::string_view kGenerator = "sampler " SAMPLER_VERSION;

// In a column or field that refers to another table: no entry.
inline constexpr std::int32_t kNone = -1;

enum class ThreadState : std::uint8_t { kRunning = 0, kReady = 1, kBlocked = 2 };

// Frames that stand for no code. They are functions without a module.
inline constexpr std::string_view kIncompleteFrame = "[incomplete]";
inline constexpr std::string_view kUnsampledFrame = "[unsampled]";

// Made by the reader: the process, thread and frame of what only a parent's accounting tells.
inline constexpr std::string_view kUnprofiledChildren = "[unprofiled children]";

// Stands between the copies in a file that is being rewritten. JSON has no place for this byte.
inline constexpr std::string_view kProfileSeparator = "\x1e";

// `sampler run` keeps a memfd of this name for the profiles of children without samples. The run's
// id is then "RANDOM-PID-DESCRIPTOR".
inline constexpr std::string_view kSpoolPrefix = "sampler-";

// The module and the function of code that belongs to no file, such as a JIT compiler's.
inline constexpr std::string_view kGeneratedCode = "[generated code]";
inline constexpr std::string_view kVdsoModule = "[vdso]";

// The entry with tid 0: threads folded at the memory cap, and CPU time of no known thread.
inline constexpr std::string_view kOtherThreads = "[other threads]";

// A block that is freed sooner counts as freed at once.
inline constexpr std::int64_t kBriefLifeNs = 1'000'000;

// The code of the note that says which allocator the heap profile misses.
inline constexpr std::string_view kUnseenAllocatorNote = "heap-unseen";

// Why a profile was written.
inline constexpr std::string_view kEndedByExit = "exit";
inline constexpr std::string_view kEndedByExec = "exec";
inline constexpr std::string_view kEndedBySignal = "signal";
inline constexpr std::string_view kEndedBySnapshot = "snapshot";
inline constexpr std::string_view kEndedByCheckpoint = "checkpoint";

// The kinds of PathMark.
inline constexpr std::string_view kMarkLast = "last";
inline constexpr std::string_view kMarkExit = "exit";
inline constexpr std::string_view kMarkSpawn = "spawn";
inline constexpr std::string_view kMarkReap = "reap";

}  // namespace sampler::format
