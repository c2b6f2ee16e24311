#include "control/connection.h"

#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/values.h"
#include "format/control_protocol.h"

namespace sampler {
namespace {

constexpr std::size_t kLongestAnswer = 65536;

absl::StatusOr<ProcessStatus> ParseAnswer(std::int64_t pid, const nlohmann::json& answer) {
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

}  // namespace

Socket::~Socket() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool Socket::Attach(int (*call)(int, const sockaddr*, socklen_t), const std::string& name) const {
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  return call(descriptor_, reinterpret_cast<const sockaddr*>(&address),
              static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + length)) == 0;
}

ucred Socket::Peer() const {
  ucred peer{};
  socklen_t size = sizeof peer;
  getsockopt(descriptor_, SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer;
}

std::unique_ptr<Connection> Connection::Open(std::int64_t pid, const std::string& name,
                                             std::chrono::seconds timeout) {
  auto connection = std::make_unique<Connection>();
  const Socket& socket = connection->socket_;
  const timeval limit{timeout.count(), 0};
  setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  const bool is_that_process = socket.Attach(connect, name) && socket.Peer().pid == pid;
  return is_that_process ? std::move(connection) : nullptr;
}

void Connection::Send(std::string_view request) const {
  const std::string line = std::string(request) + "\n";
  send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL);
}

absl::StatusOr<ProcessStatus> Connection::Receive(std::int64_t pid) const {
  std::string text(kLongestAnswer, '\0');
  const ssize_t received = recv(socket_.get(), text.data(), text.size(), 0);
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

ControlSockets FindControlSockets(const std::string& process) {
  const std::string marker = " @" + std::string(format::kControlSocketPrefix);
  ControlSockets sockets;
  std::ifstream table("/proc/" + process + "/net/unix");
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

}  // namespace sampler
