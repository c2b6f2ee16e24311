// Files, by raw system calls. Only the collector may open any: its descriptor table is its own.
#pragma once

#include <fcntl.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/sys/syscall.h"

namespace sampler::runtime {

// Owns a descriptor, or holds the error of the call that should have made one.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(long descriptor_or_error) : value_(static_cast<int>(descriptor_or_error)) {}
  Descriptor(Descriptor&& other) noexcept : value_(std::exchange(other.value_, kClosed)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) Syscall(SYS_close, value_);
  }

  static Descriptor Open(int folder, const std::string& path, int flags, mode_t mode = 0) {
    return Descriptor(Syscall(SYS_openat, folder, path.c_str(), flags | O_CLOEXEC, mode));
  }

  bool is_open() const { return value_ >= 0; }
  int get() const { return value_; }
  long error() const { return is_open() ? 0 : value_; }
  void Close() { *this = Descriptor(); }
  long CloseAndCheck() { return Syscall(SYS_close, std::exchange(value_, kClosed)); }

  // What one read at `offset` gives; empty on failure.
  std::string_view ReadAt(std::span<char> buffer, off_t offset = 0) const {
    const long length = Syscall(SYS_pread64, value_, buffer.data(), buffer.size(), offset);
    return {buffer.data(), length < 0 ? 0 : static_cast<std::size_t>(length)};
  }

  std::string ReadAll() const;

  // Whether a read or accept would return at once.
  bool IsReadable() const;

 private:
  static constexpr int kClosed = -EBADF;
  int value_ = kClosed;
};

// Returns 0 or -errno. Signal-safe.
inline long WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const long written = Syscall(SYS_write, descriptor, bytes.data(), bytes.size());
    if (written < 0) return written;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

// These are empty on failure.
std::string ReadLink(const std::string& path, int folder = AT_FDCWD);
std::string CurrentFolder();

inline std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// `path` itself if it is absolute.
std::string JoinPath(std::string_view folder, std::string_view path);

}  // namespace sampler::runtime
