#include "runtime/sys/descriptor.h"

#include <poll.h>

#include <climits>

namespace sampler::runtime {

std::string Descriptor::ReadAll() const {
  std::array<char, kSmallestPageBytes> buffer{};
  std::string text;
  while (true) {
    const std::string_view piece = ReadAt(buffer, static_cast<off_t>(text.size()));
    if (piece.empty()) return text;
    text += piece;
  }
}

std::string ReadLink(const std::string& path, int folder) {
  std::string target(PATH_MAX, '\0');
  const long length = Syscall(SYS_readlinkat, folder, path.c_str(), target.data(), target.size());
  return target.substr(0, length < 0 ? 0 : static_cast<std::size_t>(length));
}

std::string CurrentFolder() {
  std::array<char, PATH_MAX> path{};
  if (Syscall(SYS_getcwd, path.data(), path.size()) < 0 || path[0] != '/') return "";
  return path.data();
}

std::string JoinPath(std::string_view folder, std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  std::string joined(path.starts_with('/') ? "" : folder);
  if (!joined.empty() && !joined.ends_with('/')) joined += '/';
  return joined.append(path);
}

bool Descriptor::IsReadable() const {
  pollfd waiting{get(), POLLIN, 0};
  timespec no_wait{};
  return Syscall(SYS_ppoll, &waiting, 1, &no_wait) > 0;
}

}  // namespace sampler::runtime
