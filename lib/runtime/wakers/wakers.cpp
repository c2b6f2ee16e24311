#include "runtime/wakers/wakers.h"

#include <gnu/lib-names.h>

#include "runtime/probes/setup/redirects.h"
#include "runtime/sampling/path_runner.h"
#include "runtime/sys/messages.h"
#include "runtime/wakers/families.h"

namespace sampler::runtime {
namespace {

// The first problem is told, and the others are counted.
constinit std::atomic<const std::string*> g_first_problem{nullptr};
constinit std::atomic<int> g_problems{0};

void Report(const RedirectOutcome& outcome) {
  if (outcome.problem.empty() || outcome.is_alias || g_problems++ > 0) return;
  const std::string subject = outcome.module.empty() ? "any lock" : std::string(outcome.symbol);
  g_first_problem = new std::string(subject + " (" + std::string(outcome.problem) + ")");
}

}  // namespace

void FollowInGlibc(Redirect redirect) {
  redirect.wants_module = [](std::string_view name) {
    return name == LIBC_SO || name == LIBPTHREAD_SO;
  };
  redirect.report = Report;
  AddRedirect(redirect);
}

void FollowInLibgomp(Redirect redirect) {
  redirect.wants_module = [](std::string_view name) { return name.starts_with("libgomp"); };
  redirect.report = Report;
  AddRedirect(redirect);
}

void FollowWakers(const format::Settings& settings) {
  if (!settings.critical_path) return;
  if (!PrepareHandoffs(settings.observes_waits ? kNsPerSecond / settings.wait_hz : 0)) {
    return QueueMessage("not following the critical path: out of memory");
  }
  FollowLocks();
  FollowDescriptors();
  FollowChildren();
  FollowOpenMp();
}

void BeginPathOfProcess(std::int64_t start) {
  if (PathRunner runner{t_record}) runner.BeginProcess(start);
}

void NoteUnfollowedWakers(Notes& notes) {
  const std::string* problem = g_first_problem;
  if (problem == nullptr) return;
  const int others = g_problems - 1;
  notes.Add("path-unfollowed",
            "The critical path can't follow " + *problem +
                (others > 0 ? ", nor " + std::to_string(others) + " more functions" : "") +
                ". Waits there count as behind an unknown waker.");
}

}  // namespace sampler::runtime
