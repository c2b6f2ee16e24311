#include "control/client.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "base/values.h"
#include "format/control_protocol.h"

namespace sampler {
namespace {

using namespace std::chrono_literals;

// A process opens its socket a moment after it starts.
constexpr auto kLongestWaitForSocket = 500ms;
constexpr auto kSocketPollInterval = 20ms;
constexpr auto kLongestAnswerWait = 60s;
constexpr auto kLongestListingWait = 2s;
constexpr std::size_t kLongestAnswer = 65536;

class Connection {
 public:
  // Null unless the socket really is that process's: anyone can take a name.
  static std::unique_ptr<Connection> Open(std::int64_t pid, const std::string& name,
                                          std::chrono::seconds timeout) {
    auto connection = std::make_unique<Connection>();
    const int socket = connection->socket_;
    const timeval limit{timeout.count(), 0};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    sockaddr_un address{.sun_family = AF_UNIX};
    const std::size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
    ucred peer{};
    socklen_t peer_size = sizeof peer;
    const bool is_that_process =
        connect(socket, reinterpret_cast<const sockaddr*>(&address),
                static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + length)) == 0 &&
        getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) == 0 && peer.pid == pid;
    return is_that_process ? std::move(connection) : nullptr;
  }

  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(socket_); }

  void Send(std::string_view request) const {
    const std::string line = std::string(request) + "\n";
    send(socket_, line.data(), line.size(), MSG_NOSIGNAL);
  }

  absl::StatusOr<ProcessStatus> Receive(std::int64_t pid) const {
    std::string text(kLongestAnswer, '\0');
    const ssize_t received = recv(socket_, text.data(), text.size(), 0);
    if (received < 0 && errno == EAGAIN) {
      return Error("process ", pid, " doesn't answer; is it stopped?");
    }
    text.resize(std::max<ssize_t>(received, 0));
    try {
      return ParseAnswer(pid, nlohmann::json::parse(text));
    } catch (const nlohmann::json::exception&) {
      return Error("process ", pid, " ended before it answered");
    }
  }

 private:
  static absl::StatusOr<ProcessStatus> ParseAnswer(std::int64_t pid, const nlohmann::json& answer) {
    if (answer.contains("error")) {
      return Error("process ", pid, ": ", answer.at("error").get<std::string>());
    }
    return ProcessStatus{.pid = pid,
                         .program = answer.at("program"),
                         .state = answer.at("state"),
                         .phase = answer.at("phase"),
                         .phase_name = answer.at("phase_name"),
                         .snapshots = answer.at("snapshots"),
                         .threads = answer.at("threads"),
                         .samples = answer.at("samples"),
                         .elapsed_ns = answer.at("elapsed_ns"),
                         .output = answer.at("output"),
                         .file = answer.value("file", "")};
  }

  int socket_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

// The names of all control sockets, by the pid that each claims.
std::map<std::int64_t, std::set<std::string>> FindControlSockets() {
  const std::string marker = " @" + std::string(format::kControlSocketPrefix);
  std::map<std::int64_t, std::set<std::string>> sockets;
  std::ifstream table("/proc/net/unix");
  for (std::string line; std::getline(table, line);) {
    const std::size_t position = line.find(marker);
    if (position == std::string::npos) continue;
    const std::string_view rest = std::string_view(line).substr(position + marker.size());
    if (const auto pid = base::ParseInteger(rest.substr(0, rest.find('.')))) {
      sockets[*pid].insert(std::string(format::kControlSocketPrefix).append(rest));
    }
  }
  return sockets;
}

bool IsStopped(std::int64_t pid) {
  std::ifstream status(absl::StrCat("/proc/", pid, "/status"));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("State:\tT")) return true;
  }
  return false;
}

std::unique_ptr<Connection> ConnectToAny(std::int64_t pid, const std::set<std::string>& names,
                                         std::chrono::seconds timeout) {
  for (const std::string& name : names) {
    if (auto connection = Connection::Open(pid, name, timeout)) return connection;
  }
  return nullptr;
}

}  // namespace

absl::StatusOr<ProcessStatus> SendControlRequest(std::int64_t pid, std::string_view request) {
  if (IsStopped(pid))
    return Error("process ", pid, " is stopped, and can't answer until it continues");
  const auto deadline = std::chrono::steady_clock::now() + kLongestWaitForSocket;
  for (;; std::this_thread::sleep_for(kSocketPollInterval)) {
    if (const auto connection = ConnectToAny(pid, FindControlSockets()[pid], kLongestAnswerWait)) {
      connection->Send(request);
      return connection->Receive(pid);
    }
    if (kill(static_cast<pid_t>(pid), 0) != 0 && errno == ESRCH) {
      return Error("there is no process ", pid);
    }
    if (std::chrono::steady_clock::now() > deadline) {
      return Error("process ", pid, " is not being profiled; `sampler ctl` lists those that are");
    }
  }
}

std::vector<std::int64_t> ProcessesOfRun(std::string_view run) {
  const auto is_of_run = [tag = "." + std::string(format::RunTag(run))](const std::string& name) {
    return name.ends_with(tag);
  };
  std::vector<std::int64_t> pids;
  for (const auto& [pid, names] : FindControlSockets()) {
    if (std::ranges::any_of(names, is_of_run)) pids.push_back(pid);
  }
  return pids;
}

std::vector<ProcessStatus> ListProfiledProcesses() {
  // All are asked before any is awaited, since each may take a moment to look at its socket.
  std::map<std::int64_t, std::unique_ptr<Connection>> connections;
  for (const auto& [pid, names] : FindControlSockets()) {
    if (auto connection = ConnectToAny(pid, names, kLongestListingWait)) {
      connection->Send("status");
      connections[pid] = std::move(connection);
    }
  }
  std::vector<ProcessStatus> processes;
  for (const auto& [pid, connection] : connections) {
    if (auto status = connection->Receive(pid); status.ok())
      processes.push_back(*std::move(status));
  }
  return processes;
}

}  // namespace sampler
