#include "control/live_processes.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include "base/values.h"

namespace sampler {
namespace {

// The last number on that line of the process's status.
std::optional<pid_t> StatusNumber(pid_t pid, std::string_view label) {
  std::ifstream status(absl::StrCat("/proc/", pid, "/status"));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(label)) return base::ParseInteger(line.substr(line.rfind('\t') + 1));
  }
  return std::nullopt;
}

// Returns 0 or the errno.
int EnterNamespace(pid_t pid, const char* kind) {
  const int file = open(absl::StrCat("/proc/", pid, "/ns/", kind).c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return errno;
  const int error = setns(file, 0) == 0 ? 0 : errno;
  close(file);
  return error;
}

}  // namespace

std::optional<pid_t> ParentOf(pid_t pid) { return StatusNumber(pid, "PPid:"); }

pid_t OwnPidOf(pid_t pid) { return StatusNumber(pid, "NSpid:").value_or(pid); }

std::vector<pid_t> TreeBelow(pid_t top) {
  std::map<pid_t, std::vector<pid_t>> children;
  std::vector<pid_t> tree;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const auto pid =
        static_cast<pid_t>(base::ParseInteger(entry->path().filename().string()).value_or(0));
    if (pid == top) {
      tree.push_back(pid);
    } else if (pid != 0) {
      children[ParentOf(pid).value_or(0)].push_back(pid);
    }
  }
  for (std::size_t next = 0; next < tree.size(); ++next) {
    const std::vector<pid_t>& found = children[tree[next]];
    tree.insert(tree.end(), found.begin(), found.end());
  }
  return tree;
}

std::string NetworkOf(pid_t pid) {
  std::error_code closed;
  return std::filesystem::read_symlink(absl::StrCat("/proc/", pid, "/ns/net"), closed);
}

absl::Status EnterNetworkOf(pid_t pid) {
  const std::string network = NetworkOf(pid);
  if (network.empty() || network == NetworkOf(getpid())) return absl::OkStatus();
  int error = EnterNamespace(pid, "net");
  if (error == EPERM && EnterNamespace(pid, "user") == 0) error = EnterNamespace(pid, "net");
  if (error == 0) return absl::OkStatus();
  return Error("can't enter the network namespace of process ", pid, ": ", std::strerror(error));
}

}  // namespace sampler
