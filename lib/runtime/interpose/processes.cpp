// The ways to end a process, to replace its program, and to start another.
#include <alloca.h>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/interpose/thread_count.h"
#include "runtime/sampling/path_runner.h"
#include "runtime/sampling/wrapped_call.h"
#include "runtime/session/ending.h"
#include "runtime/session/forking.h"
#include "runtime/session/run_variable.h"
#include "runtime/session/startup.h"
#include "runtime/signals/dispositions.h"
#include "runtime/signals/own_signal.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

// A new program inherits the signal state that the host believes it has.
template <typename Start>
int StartProgram(char* const* environment, bool time_is_accounted, const Start& start) {
  const HostMaskMadeReal mask;
  return WithEnvironmentForNewProgram(environment, time_is_accounted, start);
}

template <typename Spawn>
int SpawnProgram(const pid_t* child, char* const* environment, const Spawn& spawn) {
  const IgnoredSignalsMadeReal ignored;
  BeforeChildStarts();
  const int error = StartProgram(environment, false, spawn);
  if (error == 0) NoteChildStarted(child != nullptr ? *child : 0);
  return error;
}

// For system() and popen(), which keep the child's pid to themselves.
void BeforeShellStarts() {
  WithdrawRunVariableIfUnwanted();
  BeforeChildStarts();
  NoteChildStarted(0);
}

template <typename Exec>
int ReplaceProgram(char* const* environment, const Exec& exec) {
  const bool time_is_accounted = PrepareForExec(PreloadsThisLibrary(environment));
  int result = 0;
  {
    const IgnoredSignalsMadeReal ignored;
    result = StartProgram(environment, time_is_accounted, exec);
  }
  const ErrnoSaver errno_saver;
  ResumeAfterFailedExec();
  return result;
}

// Shells search their path by trying each folder, which is not worth a profile each time.
bool IsMissing(const char* path) {
  const long result = Syscall(SYS_faccessat, AT_FDCWD, path, F_OK);
  return result == -ENOENT || result == -ENOTDIR;
}

// Calls `exec` with the arguments of an execl call, and the list's position after them.
template <typename Exec>
int WithArgumentList(const char* first, va_list rest, const Exec& exec) {
  va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  for (const char* argument = first; argument != nullptr; argument = va_arg(counted, char*))
    ++count;
  va_end(counted);
  auto** arguments = static_cast<char**>(alloca(count * sizeof(char*)));
  arguments[0] = const_cast<char*>(first);
  for (std::size_t i = 1; i < count; ++i) arguments[i] = va_arg(rest, char*);
  return exec(arguments, rest);
}

bool IncludesThisProcess(pid_t target) {
  return target == 0 || target == ProcessId() ||
         (target < -1 && target == -Syscall(SYS_getpgid, 0));
}

}  // namespace

// What pthread_atfork calls. Other libraries' constructors may do so before ours has run.
SAMPLER_EXPORT int __register_atfork(void (*prepare)(), void (*parent)(), void (*child)(),
                                     void* library) noexcept {
  RegisterForkHandlers();
  return Real().__register_atfork(prepare, parent, child, library);
}

SAMPLER_EXPORT pid_t fork() noexcept {
  const WrappedCall call(Real().fork, __builtin_return_address(0));
  BeforeChildStarts();
  pid_t child = Real().fork();
  if (child < 0 && GiveWayAtTaskLimit(errno)) child = Real().fork();
  if (child > 0) NoteChildStarted(child);
  return child;
}

// fork without its handlers.
SAMPLER_EXPORT pid_t _Fork() noexcept {
  const WrappedCall call(Real().fork, __builtin_return_address(0));
  return RealIfAny::_Fork() != nullptr ? ForkWithOwnHandlers(RealIfAny::_Fork()) : fork();
}

// While another thread gets the profile written, the sender must not run on.
SAMPLER_EXPORT int kill(pid_t target, int signal) noexcept {
  if (!WouldKillCaller(signal) || !IncludesThisProcess(target)) return Real().kill(target, signal);
  const int result = Real().kill(target, signal);
  if (result == 0) Syscall(SYS_tgkill, ProcessId(), ThreadId(), signal);
  return result;
}

SAMPLER_EXPORT void _exit(int status) {
  const WrappedCall call(Real()._exit, __builtin_return_address(0));
  Finish();
  Real()._exit(status);
  __builtin_unreachable();
}

SAMPLER_EXPORT void _Exit(int status) noexcept { _exit(status); }

// Its parent leaves by libc's own _exit.
SAMPLER_EXPORT int daemon(int keeps_folder, int keeps_descriptors) noexcept {
  const WrappedCall call(Real().daemon, __builtin_return_address(0));
  WriteBeforeLikelyDeath(0);
  return Real().daemon(keeps_folder, keeps_descriptors);
}

SAMPLER_EXPORT int execve(const char* path, char* const arguments[],
                          char* const environment[]) noexcept {
  const auto exec = [&](char* const* adjusted) { return Real().execve(path, arguments, adjusted); };
  return IsProfilingThisProcess() && IsMissing(path) ? exec(environment)
                                                     : ReplaceProgram(environment, exec);
}

SAMPLER_EXPORT int execvpe(const char* file, char* const arguments[],
                           char* const environment[]) noexcept {
  return ReplaceProgram(environment, [&](char* const* adjusted) {
    return Real().execvpe(file, arguments, adjusted);
  });
}

SAMPLER_EXPORT int fexecve(int descriptor, char* const arguments[],
                           char* const environment[]) noexcept {
  return ReplaceProgram(environment, [&](char* const* adjusted) {
    return Real().fexecve(descriptor, arguments, adjusted);
  });
}

SAMPLER_EXPORT int execveat(int folder, const char* path, char* const arguments[],
                            char* const environment[], int flags) noexcept {
  return ReplaceProgram(environment, [&](char* const* adjusted) {
    if (RealIfAny::execveat() != nullptr)
      return RealIfAny::execveat()(folder, path, arguments, adjusted, flags);
    return static_cast<int>(
        WithErrno(Syscall(SYS_execveat, folder, path, arguments, adjusted, flags)));
  });
}

SAMPLER_EXPORT int execv(const char* path, char* const arguments[]) noexcept {
  return execve(path, arguments, environ);
}

SAMPLER_EXPORT int execvp(const char* file, char* const arguments[]) noexcept {
  return execvpe(file, arguments, environ);
}

SAMPLER_EXPORT int execl(const char* path, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = WithArgumentList(
      first, rest, [&](char** arguments, va_list) { return execv(path, arguments); });
  va_end(rest);
  return result;
}

SAMPLER_EXPORT int execlp(const char* file, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = WithArgumentList(
      first, rest, [&](char** arguments, va_list) { return execvp(file, arguments); });
  va_end(rest);
  return result;
}

SAMPLER_EXPORT int execle(const char* path, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = WithArgumentList(first, rest, [&](char** arguments, va_list after) {
    return execve(path, arguments, va_arg(after, char* const*));
  });
  va_end(rest);
  return result;
}

SAMPLER_EXPORT int posix_spawn(pid_t* child, const char* path,
                               const posix_spawn_file_actions_t* actions,
                               const posix_spawnattr_t* attributes, char* const arguments[],
                               char* const environment[]) {
  const WrappedCall call(Real().posix_spawn, __builtin_return_address(0));
  return SpawnProgram(child, environment, [&](char* const* adjusted) {
    return Real().posix_spawn(child, path, actions, attributes, arguments, adjusted);
  });
}

SAMPLER_EXPORT int posix_spawnp(pid_t* child, const char* file,
                                const posix_spawn_file_actions_t* actions,
                                const posix_spawnattr_t* attributes, char* const arguments[],
                                char* const environment[]) {
  const WrappedCall call(Real().posix_spawnp, __builtin_return_address(0));
  return SpawnProgram(child, environment, [&](char* const* adjusted) {
    return Real().posix_spawnp(child, file, actions, attributes, arguments, adjusted);
  });
}

SAMPLER_EXPORT int system(const char* command) {
  const WrappedCall call(Real().system, __builtin_return_address(0));
  BeforeShellStarts();
  const HostMaskMadeReal mask;
  return Real().system(command);
}

SAMPLER_EXPORT FILE* popen(const char* command, const char* mode) {
  const WrappedCall call(Real().popen, __builtin_return_address(0));
  BeforeShellStarts();
  const IgnoredSignalsMadeReal ignored;
  const HostMaskMadeReal mask;
  return Real().popen(command, mode);
}

}  // namespace sampler::runtime
