// Who takes part in a window: finds the tree's processes, invites them, and admits their links.
#pragma once

#include <vector>

#include "control/connection.h"

namespace sampler {

struct WindowLink {
  Socket socket;
  bool is_in_tree = false;  // If not, it has ended or lost its parent, and its profile must tell.
  std::string received;
};

class WindowGuests {
 public:
  explicit WindowGuests(pid_t top) : top_(top) {}

  // Asks those that haven't come yet. Returns how many agreed.
  int Invite();

  // Never waits.
  std::vector<WindowLink> Admit();

  void StopListening() { listeners_.clear(); }
  std::vector<int> listeners() const;

  // Why the first process that refused did so.
  const absl::Status& refusal() const { return refusal_; }

  // Those that two rounds of invitations saw, and that never came.
  std::int64_t CountAbsent() const;

 private:
  absl::StatusOr<std::unique_ptr<Connection>> Ask(pid_t pid, const std::set<std::string>& sockets);
  absl::Status ListenFor(const std::string& run_tag);
  bool IsInTree(pid_t pid) const;

  pid_t top_;
  std::map<std::pair<std::string, std::string>, Socket> listeners_;  // By network and run.
  std::map<pid_t, int> sightings_;
  std::set<pid_t> asked_;
  std::set<pid_t> admitted_;
  std::set<uid_t> users_;
  absl::Status refusal_;
};

}  // namespace sampler
