// A parent's waits for its children. No token crosses between processes: the parent marks where it
// started and reaped each child, and the command joins their profiles there.
#include <sys/wait.h>

#include "runtime/sampling/path_runner.h"
#include "runtime/wakers/families.h"

namespace sampler::runtime {
namespace {

void NoteReaped(pid_t child, Nanoseconds call_began_at) {
  if (child <= 0) return;
  if (PathRunner runner{RecordForPath()}) runner.MarkReaped(child, call_began_at);
}

template <typename... Arguments>
struct ChildWaits {
  static pid_t ForChild(Arguments... arguments, pid_t (*original)(Arguments...)) {
    const Nanoseconds began_at = Now();
    const pid_t child = original(arguments...);
    NoteReaped(child, began_at);
    return child;
  }
};

int WaitForInfo(int kind, id_t id, siginfo_t* info, int options,
                int (*original)(int, id_t, siginfo_t*, int)) {
  const Nanoseconds began_at = Now();
  const int result = original(kind, id, info, options);
  if (result == 0 && info != nullptr) NoteReaped(info->si_pid, began_at);
  return result;
}

// It returns twice, so it must go on by a tail call.
pid_t Vfork(pid_t (*original)()) {
  BeforeChildStarts();
  return original();
}

}  // namespace

void FollowChildren() {
  FollowInGlibc(RedirectTo("wait", ChildWaits<int*>::ForChild));
  FollowInGlibc(RedirectTo("waitpid", ChildWaits<pid_t, int*, int>::ForChild));
  FollowInGlibc(RedirectTo("wait4", ChildWaits<pid_t, int*, int, rusage*>::ForChild));
  FollowInGlibc(RedirectTo("waitid", WaitForInfo));
  FollowInGlibc(RedirectTo("vfork", Vfork));
}

}  // namespace sampler::runtime
