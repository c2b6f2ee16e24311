// One request to one process's control socket.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <chrono>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "control/client.h"

namespace sampler {

class Socket {
 public:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Socket();

  int get() const { return descriptor_; }

  // `call` is bind or connect, and `name` an abstract one.
  bool Attach(int (*call)(int, const sockaddr*, socklen_t), const std::string& name) const;

  // Its pid is 0 if unknown.
  ucred Peer() const;

 private:
  int descriptor_;
};

class Connection {
 public:
  // Null unless the socket really is that process's: anyone can take a name.
  static std::unique_ptr<Connection> Open(std::int64_t pid, const std::string& name,
                                          std::chrono::seconds timeout);

  void Send(std::string_view request) const;
  absl::StatusOr<ProcessStatus> Receive(std::int64_t pid) const;
  uid_t user() const { return socket_.Peer().uid; }

 private:
  Socket socket_{socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
};

// The names of the control sockets that `process`, a pid or "self", can reach, by the pid that each
// claims.
using ControlSockets = std::map<std::int64_t, std::set<std::string>>;
ControlSockets FindControlSockets(const std::string& process);

bool IsStopped(std::int64_t pid);

}  // namespace sampler
