#include "runtime/control/recorder_link.h"

#include <sys/socket.h>
#include <sys/un.h>

#include "runtime/control/control_socket.h"
#include "runtime/sys/own_calls.h"

namespace sampler::runtime {
namespace {

// A recorder may be stopped, and the host's start and exit wait for us.
constexpr timeval kLongestConnect{.tv_sec = 0, .tv_usec = 1};
constexpr timeval kLongestSend{.tv_sec = 2, .tv_usec = 0};

bool MayUseLink() {
  return MayCallFor(Purpose::kControlSocket) && MayCallFor(Purpose::kJoiningWindows);
}

bool LimitWaits(const Descriptor& link, const timeval& longest) {
  return Syscall(SYS_setsockopt, link.get(), SOL_SOCKET, SO_SNDTIMEO, &longest, sizeof longest) ==
         0;
}

}  // namespace

Descriptor ConnectToRecorder(std::string_view run) {
  if (!MayUseLink()) return {};
  const std::string name = std::string(format::kWindowSocketPrefix).append(format::RunTag(run));
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(address.sun_path + 1, name.size());
  const std::size_t length = offsetof(sockaddr_un, sun_path) + 1 + name.size();
  Descriptor link(Syscall(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const bool is_linked = LimitWaits(link, kLongestConnect) &&
                         Syscall(SYS_connect, link.get(), &address, length) == 0 &&
                         IsSameUserOrRoot(link) && LimitWaits(link, kLongestSend);
  return is_linked ? std::move(link) : Descriptor();
}

RecorderWord ReadFromRecorder(const Descriptor& link) {
  if (!MayCallFor(Purpose::kControlSocket)) return RecorderWord::kEnd;
  if (!link.IsReadable()) return RecorderWord::kNothing;
  char byte = 0;
  return Syscall(SYS_read, link.get(), &byte, 1) == 1 ? RecorderWord::kBegin : RecorderWord::kEnd;
}

}  // namespace sampler::runtime
