#include "control/client.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <map>
#include <memory>
#include <set>
#include <thread>

#include "control/connection.h"
#include "format/control_protocol.h"

namespace sampler {
namespace {

using namespace std::chrono_literals;

// A process opens its socket a moment after it starts.
constexpr auto kLongestWaitForSocket = 500ms;
constexpr auto kSocketPollInterval = 20ms;
constexpr auto kLongestAnswerWait = 60s;
constexpr auto kLongestListingWait = 2s;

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
    if (const auto connection =
            ConnectToAny(pid, FindControlSockets("self")[pid], kLongestAnswerWait)) {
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
  for (const auto& [pid, names] : FindControlSockets("self")) {
    if (std::ranges::any_of(names, is_of_run)) pids.push_back(pid);
  }
  return pids;
}

std::vector<ProcessStatus> ListProfiledProcesses() {
  // All are asked before any is awaited, since each may take a moment to look at its socket.
  std::map<std::int64_t, std::unique_ptr<Connection>> connections;
  for (const auto& [pid, names] : FindControlSockets("self")) {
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
