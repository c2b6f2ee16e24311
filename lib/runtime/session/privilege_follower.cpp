#include "runtime/session/privilege_follower.h"

namespace sampler::runtime {

bool PrivilegeFollower::Follow(pid_t tid) {
  const std::optional<Privileges> wanted = Read(tid);
  return wanted && TakeOn(*wanted);
}

bool PrivilegeFollower::KeepUp() {
  if (!own_) own_ = watched_ = Read(ThreadId());
  if (own_ && !own_->CanBeGivenUp()) return true;
  const pid_t tid = WatchedThread();
  const std::optional<Privileges> seen = Read(tid);
  if (!seen) return !HasMoreCapabilitiesThan(tid);
  if (seen == watched_ && !own_->Exceed(*seen)) return true;
  watched_ = seen;
  return TakeOn(*seen);
}

std::optional<Privileges> PrivilegeFollower::Read(pid_t tid) {
  return Privileges::Parse(session_.tracker().proc().ReadStatus(tid));
}

bool PrivilegeFollower::TakeOn(const Privileges& wanted) {
  session_.BeforePrivilegeChange();
  const bool has_followed = TakeOnPrivileges(wanted, session_.tracker().proc());
  own_ = Read(ThreadId());
  return has_followed;
}

pid_t PrivilegeFollower::WatchedThread() {
  const LiveThreads& threads = session_.tracker().threads();
  const pid_t main_thread = ProcessId();
  return threads.empty() || threads.contains(main_thread) ? main_thread : threads.begin()->first;
}

}  // namespace sampler::runtime
