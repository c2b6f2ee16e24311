#include "runtime/control/control_socket.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>

#include "base/values.h"
#include "runtime/collector/proc_files.h"
#include "runtime/output/json_stream.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/random.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kMostClients = 8;
constexpr int kConnectionBacklog = 64;
constexpr std::size_t kLongestRequest = 512;
constexpr Nanoseconds kLongestRequestWait = 2 * kNsPerSecond;
constexpr long kDescriptorsNeededToListen = 32;

// In a user namespace, every user from outside its map has this one id.
bool MayBeUnmappedUser(uid_t uid) {
  constexpr uid_t kOverflowUid = 65534;
  constexpr std::string_view kAllUsersMapped = " 4294967295\n";
  if (uid != kOverflowUid) return false;
  std::array<char, kLongestRequest> buffer{};
  const Descriptor map = Descriptor::Open(AT_FDCWD, "/proc/thread-self/uid_map", O_RDONLY);
  return !map.ReadAt(buffer).ends_with(kAllUsersMapped);
}

void Answer(const Descriptor& socket, std::string json) {
  json += '\n';
  Syscall(SYS_sendto, socket.get(), json.data(), json.size(), MSG_NOSIGNAL | MSG_DONTWAIT, nullptr,
          0);
}

std::string AnswerTo(std::string_view line, const ControlSocket::Responder& respond) {
  line = base::Trim(line);
  const std::string verb = base::Lowercase(line.substr(0, line.find(' ')));
  const std::string_view name = base::Trim(line.substr(verb.size()));
  const auto& verbs = format::kControlVerbNames;
  const auto* known = std::find(verbs.begin(), verbs.end(), verb);
  if (known == verbs.end()) return ControlSocket::ErrorAnswer("unknown request");
  if (name.size() > format::kLongestPhaseName)
    return ControlSocket::ErrorAnswer("the name is too long");
  return respond(static_cast<format::ControlVerb>(known - verbs.begin()), name);
}

}  // namespace

bool IsSameUserOrRoot(const Descriptor& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (Syscall(SYS_getsockopt, socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
    return false;
  return peer.uid == 0 || (peer.uid == Syscall(SYS_geteuid) && !MayBeUnmappedUser(peer.uid));
}

std::string ControlSocket::ErrorAnswer(std::string_view text) {
  return "{\"error\":" + JsonString(text) + "}";
}

void ControlSocket::Listen() {
  if (DescriptorLimit() < kDescriptorsNeededToListen) return;
  // The random part keeps another user from taking the name first.
  const std::string name = std::string(format::kControlSocketPrefix) + std::to_string(ProcessId()) +
                           "." + std::to_string(Scramble(static_cast<std::uint64_t>(Now()))) + "." +
                           std::string(run_tag_);
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(address.sun_path + 1, name.size());
  const std::size_t length = offsetof(sockaddr_un, sun_path) + 1 + name.size();
  Descriptor socket(Syscall(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (Syscall(SYS_bind, socket.get(), &address, length) == 0 &&
      Syscall(SYS_listen, socket.get(), kConnectionBacklog) == 0) {
    listener_ = std::move(socket);
  }
}

void ControlSocket::Serve(const Responder& respond) {
  if (!MayCallFor(Purpose::kControlSocket)) return Close();
  if (!listener_.is_open()) Listen();
  std::erase_if(clients_, [&](Client& client) { return ServeClient(client, respond); });

  // A failing accept costs the kernel a whole socket; asking first costs next to nothing.
  for (int admitted = 0; admitted < kConnectionBacklog && listener_.IsReadable(); ++admitted) {
    Client client{Descriptor(Syscall(SYS_accept4, listener_.get(), nullptr, nullptr,
                                     SOCK_NONBLOCK | SOCK_CLOEXEC)),
                  Now()};
    if (!client.socket.is_open()) return;
    if (!IsSameUserOrRoot(client.socket)) {
      Answer(client.socket, ErrorAnswer("only the process's own user and root may control it"));
    } else if (!ServeClient(client, respond)) {
      if (clients_.size() == kMostClients) clients_.erase(clients_.begin());
      clients_.push_back(std::move(client));
    }
  }
}

bool ControlSocket::ServeClient(Client& client, const Responder& respond) {
  std::array<char, kLongestRequest> buffer{};
  const long received = Syscall(SYS_read, client.socket.get(), buffer.data(), buffer.size());
  if (received > 0) client.request.append(buffer.data(), static_cast<std::size_t>(received));
  const std::size_t end = client.request.find('\n');
  if (end != std::string::npos) {
    Answer(client.socket, AnswerTo({client.request.data(), end}, respond));
    return true;
  }
  const bool has_hung_up = received <= 0 && received != -EAGAIN;
  return has_hung_up || client.request.size() >= kLongestRequest ||
         Now() - client.connected_at > kLongestRequestWait;
}

void ControlSocket::Close() {
  listener_.Close();
  clients_.clear();
}

}  // namespace sampler::runtime
