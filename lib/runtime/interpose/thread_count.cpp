#include "runtime/interpose/thread_count.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <span>
#include <string_view>
#include <utility>

#include "runtime/session/collector_thread.h"
#include "runtime/session/forking.h"
#include "runtime/session/startup.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/real_functions.h"

// Null unless the host is Python.
extern "C" [[gnu::weak, gnu::visibility("default")]] int Py_IsInitialized();

namespace sampler::runtime {
namespace {

// A folder of tasks has two links of its own, and one for each thread.
constexpr nlink_t kLinksWithMainThreadAndCollector = 4;

// With AT_EMPTY_PATH the name may be null, though older headers tell the compiler otherwise.
bool NamesOwnTasks(const char* name) {
  asm("" : "+r"(name));
  std::string_view path = name != nullptr ? name : "";
  if (path.ends_with('/')) path.remove_suffix(1);
  return path == "self/task" || path.ends_with("/proc/self/task");
}

// A program that asks this way is about to enter a sandbox, which must hold all its threads. Hiding
// ours would leave it outside, so it ends, and the answer is then true.
template <typename Status, typename Function, typename... Arguments>
int WithTrueThreadCount(const char* path, Status* status, Function function,
                        Arguments... arguments) {
  const int result = function(arguments...);
  if (result != 0 || status->st_nlink != kLinksWithMainThreadAndCollector) return result;
  if (!NamesOwnTasks(path) || !IsProfilingThisProcess()) return result;
  StopCollector(StopReason::kCountsThreads);
  return function(arguments...);
}

// Before glibc 2.33 no program links to the plain names, but dlsym finds ours.
template <typename Status>
int StatusAt(int (*real)(int, const char*, Status*, int), int folder, const char* path,
             Status* status, int flags) {
  const auto ask = [&] {
    if (real != nullptr) return real(folder, path, status, flags);
    return static_cast<int>(WithErrno(Syscall(SYS_newfstatat, folder, path, status, flags)));
  };
  return WithTrueThreadCount(path, status, ask);
}

// `stat` is the text of a process's stat file.
void LeaveOutCollector(std::span<char> stat) {
  constexpr int kFieldsFromNameToThreads = 18;
  const std::string_view text(stat.data(), stat.size());
  std::size_t position = text.rfind(')');
  for (int i = 0; i < kFieldsFromNameToThreads && position != std::string_view::npos; ++i) {
    position = text.find(' ', position + 1);
  }
  if (position != std::string_view::npos && text.substr(position).starts_with(" 2 "))
    stat[position + 1] = '1';
}

}  // namespace

bool GiveWayAtTaskLimit(int error) {
  if (error != EAGAIN || !IsProfilingThisProcess()) return false;
  StopCollector(StopReason::kTaskLimit);
  return true;
}

void GiveWayIfSignalled(pid_t tid, int signal) {
  if (signal != 0 && tid == g_collector_thread.tid() && IsProfilingThisProcess()) {
    StopCollector(StopReason::kSignalsEveryThread);
  }
}

SAMPLER_EXPORT int tgkill(pid_t process, pid_t tid, int signal) {
  GiveWayIfSignalled(tid, signal);
  return static_cast<int>(WithErrno(Syscall(SYS_tgkill, process, tid, signal)));
}

SAMPLER_EXPORT int stat(const char* path, struct stat* status) noexcept {
  if (RealIfAny::stat() == nullptr) return fstatat(AT_FDCWD, path, status, 0);
  return WithTrueThreadCount(path, status, RealIfAny::stat(), path, status);
}

SAMPLER_EXPORT int stat64(const char* path, struct stat64* status) noexcept {
  if (RealIfAny::stat64() == nullptr) return fstatat64(AT_FDCWD, path, status, 0);
  return WithTrueThreadCount(path, status, RealIfAny::stat64(), path, status);
}

SAMPLER_EXPORT int fstatat(int folder, const char* path, struct stat* status, int flags) noexcept {
  return StatusAt<struct stat>(RealIfAny::fstatat(), folder, path, status, flags);
}

SAMPLER_EXPORT int fstatat64(int folder, const char* path, struct stat64* status,
                             int flags) noexcept {
  return StatusAt<struct stat64>(RealIfAny::fstatat64(), folder, path, status, flags);
}

// What those four are in programs built for older versions.
SAMPLER_EXPORT int __xstat(int layout, const char* path, struct stat* status) noexcept {
  return WithTrueThreadCount(path, status, RealIfAny::__xstat(), layout, path, status);
}

SAMPLER_EXPORT int __xstat64(int layout, const char* path, struct stat64* status) noexcept {
  return WithTrueThreadCount(path, status, RealIfAny::__xstat64(), layout, path, status);
}

SAMPLER_EXPORT int __fxstatat(int layout, int folder, const char* path, struct stat* status,
                              int flags) noexcept {
  return WithTrueThreadCount(path, status, RealIfAny::__fxstatat(), layout, folder, path, status,
                             flags);
}

SAMPLER_EXPORT int __fxstatat64(int layout, int folder, const char* path, struct stat64* status,
                                int flags) noexcept {
  return WithTrueThreadCount(path, status, RealIfAny::__fxstatat64(), layout, folder, path, status,
                             flags);
}

// Just after a fork, Python 3.12 and later count threads to warn of locks that the child may find
// held. The collector holds none, and no sandbox depends on this answer, so here it is left out.
SAMPLER_EXPORT FILE* fopen64(const char* path, const char* mode) {
  const bool may_count_threads =
      Py_IsInitialized != nullptr && std::exchange(t_has_just_forked, false);
  if (!may_count_threads) return Real().fopen64(path, mode);
  FILE* file = Real().fopen64(path, mode);
  if (file != nullptr && std::string_view(path) == "/proc/self/stat" && IsProfilingThisProcess()) {
    ungetc(getc(file), file);  // Fills the buffer.
    LeaveOutCollector({file->_IO_read_ptr, file->_IO_read_end});
  }
  return file;
}

}  // namespace sampler::runtime
