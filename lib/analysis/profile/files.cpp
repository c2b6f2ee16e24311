#include "analysis/profile/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "analysis/profile/size_limits.h"

namespace sampler {
namespace {

constexpr mode_t kNewFileMode = 0666;  // Less the umask.

bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

// Returns 0 or the errno.
int WriteAndClose(int descriptor, std::string_view bytes) {
  if (descriptor < 0) return errno;
  const int error = WriteAll(descriptor, bytes) ? 0 : errno;
  return close(descriptor) == 0 ? error : errno;
}

// Returns 0 or the errno.
int Replace(const std::filesystem::path& path, std::string_view bytes, mode_t mode) {
  const auto temporary = path.parent_path() / absl::StrCat(".sampler-", getpid(), ".tmp");
  unlink(temporary.c_str());
  int error =
      WriteAndClose(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), bytes);
  if (error == 0 && rename(temporary.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) unlink(temporary.c_str());
  return error;
}

}  // namespace

absl::StatusOr<std::ifstream> OpenFile(const std::string& path, std::int64_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  struct stat info {};
  if (!file || stat(path.c_str(), &info) != 0) return Error(path, ": ", std::strerror(errno));
  if (S_ISDIR(info.st_mode)) return Error(path, ": ", std::strerror(EISDIR));
  if (info.st_size > max_bytes) {
    return Error(path, ": larger than the limit of ", max_bytes / base::kMiB, " MiB");
  }
  return file;
}

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  SAMPLER_ASSIGN_OR_RETURN(std::ifstream file, OpenFile(path, kMaxProfileBytes));
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

absl::Status WriteFile(const std::string& path, std::string_view bytes) {
  if (path.empty() || path == "-") {
    if (WriteAll(STDOUT_FILENO, bytes)) return absl::OkStatus();
    return Error("can't write the output: ", std::strerror(errno));
  }
  struct stat info {};
  const bool exists = lstat(path.c_str(), &info) == 0;
  const int error = exists && !S_ISREG(info.st_mode)
                        ? WriteAndClose(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC), bytes)
                        : Replace(path, bytes, exists ? info.st_mode & kNewFileMode : kNewFileMode);
  if (error != 0) return Error("can't write ", path, ": ", std::strerror(error));
  return absl::OkStatus();
}

}  // namespace sampler
