#pragma once

#include <cerrno>

namespace sampler::runtime {

// Puts errno back at the end of a scope. Signal-safe.
class ErrnoSaver {
 public:
  ErrnoSaver() = default;
  ErrnoSaver(const ErrnoSaver&) = delete;
  ErrnoSaver& operator=(const ErrnoSaver&) = delete;
  ~ErrnoSaver() { errno = saved_; }

 private:
  int saved_ = errno;
};

// Turns a raw system call's result into libc's convention.
inline long WithErrno(long result) {
  if (result >= 0) return result;
  errno = static_cast<int>(-result);
  return -1;
}

}  // namespace sampler::runtime
