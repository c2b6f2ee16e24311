// Keeps the collector from holding privileges that the host has given up, however it did that.
// Wrappers tell of most changes at once. The rest are found by watching the host's main thread.
#pragma once

#include <optional>

#include "runtime/sandbox/privileges.h"
#include "runtime/session/session.h"

namespace sampler::runtime {

class PrivilegeFollower {
 public:
  explicit PrivilegeFollower(Session& session) : session_(session) {}

  // On a new collector's thread, which has the privileges of the thread that started it.
  void Start() { own_ = watched_ = std::nullopt; }

  // Both return false if the collector still has more than the host.
  bool Follow(pid_t tid);
  bool KeepUp();

 private:
  std::optional<Privileges> Read(pid_t tid);
  bool TakeOn(const Privileges& wanted);
  pid_t WatchedThread();

  Session& session_;
  std::optional<Privileges> own_;      // Read when first needed.
  std::optional<Privileges> watched_;  // The watched thread's, as last seen.
};

}  // namespace sampler::runtime
