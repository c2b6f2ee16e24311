// How host threads and signal handlers get the collector to do something.
#pragma once

#include <functional>
#include <optional>

#include "format/control_protocol.h"
#include "runtime/arch/bare_thread.h"
#include "runtime/sys/annotations.h"
#include "runtime/sys/fixed_text.h"

namespace sampler::runtime {

// Why profiling ends while the process goes on.
enum class StopReason { kPrivileges, kFilter, kCountsThreads, kSignalsEveryThread, kTaskLimit };

struct Command {
  enum Kind {
    kPause,
    kResume,
    kToggle,
    kReset,
    kBeginPhase,  // `name` is the new phase's.
    kSnapshot,    // `name`, if any, is for the phase that ends.
    kFinish,      // The process ends, by signal `number` if that isn't 0.
    kMayEnd,      // The same, but it may yet survive.
    kBeforeExec,  // With a `number` of 1, it writes a profile even without samples.
    kAfterFailedExec,
    kFollowThread,  // The thread `number` has changed its privileges.
    kStop,          // For good, for the StopReason `number`.
    kBeforeChroot,
    kEnterLandlock,  // `number` is the host's descriptor of the ruleset.
    kBeforeUnload,
    kSuspend,         // The collector's thread ends, to be started again.
    kLockHostMemory,  // `number` holds the flags of an mlockall that found no room.
    kStopTaskClocks,  // The host is about to lower RLIMIT_SIGPENDING.
  };

  Kind kind = kPause;
  FixedText<format::kLongestPhaseName + 1> name;
  long number = 0;
};

enum class Await {
  kEffect,  // Until the command has taken effect, though its file may not be written yet.
  kCompletion,
};

// Returns whether the command succeeded, as far as it was awaited. It still runs after a timeout,
// and so holds no pointer.
SAMPLER_SIGNAL_SAFE bool PostCommand(const Command& command, Await await, Nanoseconds timeout);

// For the collector: runs the waiting commands, oldest first. `run` may call `took_effect` to let
// the poster go early, and returns whether it succeeded.
using CommandRunner = std::function<bool(const Command&, const std::function<void()>& took_effect)>;
void RunPostedCommands(const CommandRunner& run);

extern constinit BareThread g_collector_thread;

// Set while the collector's thread is absent but will be back.
extern constinit std::atomic<bool> g_collector_suspended;

inline bool CollectorIsAlive() { return g_collector_thread.tid() != 0 || g_collector_suspended; }

}  // namespace sampler::runtime
