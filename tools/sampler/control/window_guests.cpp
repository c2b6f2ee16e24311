#include "control/window_guests.h"

#include <absl/strings/str_split.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "control/live_processes.h"
#include "format/control_protocol.h"

namespace sampler {
namespace {

constexpr std::chrono::seconds kLongestReplyWait(3);
constexpr pid_t kInit = 1;

// Of "sampler.<pid>.<random>.<run tag>".
std::string RunTagIn(const std::string& socket_name) {
  constexpr int kPartsBefore = 3;
  const std::vector<std::string> parts =
      absl::StrSplit(socket_name, absl::MaxSplits('.', kPartsBefore));
  return parts.size() > kPartsBefore ? parts.back() : "";
}

}  // namespace

int WindowGuests::Invite() {
  std::map<std::string, ControlSockets> sockets_by_network;
  // All are asked before any is awaited, since each may take a moment to look at its socket.
  std::map<pid_t, std::unique_ptr<Connection>> requests;
  for (const pid_t pid : TreeBelow(top_)) {
    if (pid == getpid()) continue;
    ++sightings_[pid];
    if (asked_.contains(pid) || admitted_.contains(pid)) continue;
    const auto [entry, is_new] = sockets_by_network.try_emplace(NetworkOf(pid));
    if (is_new) entry->second = FindControlSockets(std::to_string(pid));
    absl::StatusOr<std::unique_ptr<Connection>> request = Ask(pid, entry->second[OwnPidOf(pid)]);
    refusal_.Update(request.status());
    if (request.ok() && *request != nullptr) requests[pid] = *std::move(request);
  }
  int agreed = 0;
  for (const auto& [pid, request] : requests) {
    asked_.insert(pid);
    users_.insert(request->user());
    const absl::Status answer = request->Receive(pid).status();
    refusal_.Update(answer);
    if (answer.ok()) ++agreed;
  }
  return agreed;
}

// Null if none of the sockets is the process's.
absl::StatusOr<std::unique_ptr<Connection>> WindowGuests::Ask(
    pid_t pid, const std::set<std::string>& sockets) {
  if (sockets.empty()) return nullptr;
  if (IsStopped(pid)) return Error("process ", pid, " is stopped");
  SAMPLER_RETURN_IF_ERROR(EnterNetworkOf(pid));
  for (const std::string& name : sockets) {
    std::unique_ptr<Connection> request = Connection::Open(pid, name, kLongestReplyWait);
    if (request == nullptr) continue;
    const std::string run_tag = RunTagIn(name);
    if (run_tag.empty())
      return Error("process ", pid, " has an older library; restart it with this one");
    SAMPLER_RETURN_IF_ERROR(ListenFor(run_tag));
    request->Send("record");
    return request;
  }
  return nullptr;
}

absl::Status WindowGuests::ListenFor(const std::string& run_tag) {
  const std::pair place(NetworkOf(getpid()), run_tag);
  if (listeners_.contains(place)) return absl::OkStatus();
  Socket listener(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!listener.Attach(bind, std::string(format::kWindowSocketPrefix) + run_tag) ||
      listen(listener.get(), SOMAXCONN) != 0) {
    if (errno == EADDRINUSE) return Error("another `sampler record` is at work on this service");
    return Error("can't listen for profiles: ", std::strerror(errno));
  }
  listeners_.emplace(place, std::move(listener));
  return absl::OkStatus();
}

bool WindowGuests::IsInTree(pid_t pid) const {
  for (; pid != 0; pid = ParentOf(pid).value_or(0)) {
    if (pid == top_ || asked_.contains(pid) || admitted_.contains(pid)) return true;
  }
  return false;
}

// Every new process of a run comes, be it in the tree or not, and anyone can connect.
std::vector<WindowLink> WindowGuests::Admit() {
  std::vector<WindowLink> links;
  for (const int listener : listeners()) {
    for (;;) {
      Socket socket(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
      if (socket.get() < 0) break;
      const ucred peer = socket.Peer();
      const bool is_in_tree = IsInTree(peer.pid);
      if (is_in_tree) admitted_.insert(peer.pid);
      if (is_in_tree ||
          (users_.contains(peer.uid) && ParentOf(peer.pid).value_or(kInit) <= kInit)) {
        links.push_back({std::move(socket), is_in_tree});
      }
    }
  }
  return links;
}

std::vector<int> WindowGuests::listeners() const {
  std::vector<int> descriptors;
  descriptors.reserve(listeners_.size());
  for (const auto& [place, listener] : listeners_) descriptors.push_back(listener.get());
  return descriptors;
}

std::int64_t WindowGuests::CountAbsent() const {
  return std::ranges::count_if(sightings_, [&](const auto& sighting) {
    return sighting.second > 1 && !admitted_.contains(sighting.first);
  });
}

}  // namespace sampler
