// Pipes and eventfds: a write wakes a reader, and a read wakes a writer that found no room.
#include <poll.h>
#include <sys/select.h>
#include <sys/uio.h>

#include "runtime/wakers/channels.h"
#include "runtime/wakers/families.h"

namespace sampler::runtime {
namespace {

template <typename... Rest>
struct DescriptorCalls {
  static int MakePipe(int* ends, Rest... rest, int (*original)(int*, Rest...)) {
    const int result = original(ends, rest...);
    if (result != 0) return result;
    const Channel channel = NewChannel();
    SetChannel(ends[0], channel);
    SetChannel(ends[1], channel);
    return result;
  }

  static int Duplicate(int descriptor, Rest... rest, int (*original)(int, Rest...)) {
    const int copy = original(descriptor, rest...);
    SetChannel(copy, ChannelOf(descriptor));
    return copy;
  }

  static int Poll(pollfd* polled, nfds_t count, Rest... rest,
                  int (*original)(pollfd*, nfds_t, Rest...));
  static int Epoll(int epoll, epoll_event* events, int most, Rest... rest,
                   int (*original)(int, epoll_event*, int, Rest...));
};

int MakeEventfd(unsigned count, int flags, int (*original)(unsigned, int)) {
  const int descriptor = original(count, flags);
  SetChannel(descriptor, NewChannel());
  return descriptor;
}

int Close(int descriptor, int (*original)(int)) {
  if (const Channel channel = ChannelOf(descriptor)) {
    Offer(KeyOfData(channel));  // A reader may be waiting for the end.
    SetChannel(descriptor, 0);
  }
  return original(descriptor);
}

// For read and write, and their forms with vectors.
using Transfer = ssize_t (*)(int, void*, std::size_t);

[[gnu::noinline]] ssize_t TransferInChannel(int descriptor, void* data, std::size_t size,
                                            Transfer original, Address given, Address awaited) {
  Offer(given);
  HandoffWait wait;
  const ssize_t result = original(descriptor, data, size);
  wait.Consider(awaited);
  wait.End(result >= 0 ? WaitEnd::kWokenIfItSlept : WaitEnd::kFailed);
  return result;
}

ssize_t Read(int descriptor, void* data, std::size_t size, Transfer original) {
  const Channel channel = ChannelOf(descriptor);
  if (channel == 0) return original(descriptor, data, size);
  return TransferInChannel(descriptor, data, size, original, KeyOfRoom(channel),
                           KeyOfData(channel));
}

ssize_t Write(int descriptor, void* data, std::size_t size, Transfer original) {
  const Channel channel = ChannelOf(descriptor);
  if (channel == 0) return original(descriptor, data, size);
  return TransferInChannel(descriptor, data, size, original, KeyOfData(channel),
                           KeyOfRoom(channel));
}

void ConsiderReady(HandoffWait& wait, Channel channel, bool can_read, bool can_write) {
  if (channel != 0 && can_read) wait.Consider(KeyOfData(channel));
  if (channel != 0 && can_write) wait.Consider(KeyOfRoom(channel));
}

// `consider_ready` looks at the results, which the kernel has just written and so can be read.
int AwaitAny(const auto& call, const auto& consider_ready) {
  if (!HasChannels()) return call();
  HandoffWait wait;
  const int ready = call();
  if (ready > 0) consider_ready(wait, ready);
  wait.End(ready == 0 ? WaitEnd::kTimedOut : WaitEnd::kWokenIfItSlept);
  return ready;
}

template <typename... Rest>
int DescriptorCalls<Rest...>::Poll(pollfd* polled, nfds_t count, Rest... rest,
                                   int (*original)(pollfd*, nfds_t, Rest...)) {
  const auto consider_ready = [&](HandoffWait& wait, int /*ready*/) {
    for (const pollfd& one : std::span(polled, count)) {
      ConsiderReady(wait, ChannelOf(one.fd), (one.revents & (POLLIN | POLLHUP)) != 0,
                    (one.revents & POLLOUT) != 0);
    }
  };
  return AwaitAny([&] { return original(polled, count, rest...); }, consider_ready);
}

template <typename... Rest>
int DescriptorCalls<Rest...>::Epoll(int epoll, epoll_event* events, int most, Rest... rest,
                                    int (*original)(int, epoll_event*, int, Rest...)) {
  const auto consider_ready = [&](HandoffWait& wait, int ready) {
    for (const epoll_event& event : std::span(events, ready)) {
      ConsiderReady(wait, ChannelOfEvent(epoll, event), (event.events & (EPOLLIN | EPOLLHUP)) != 0,
                    (event.events & EPOLLOUT) != 0);
    }
  };
  return AwaitAny([&] { return original(epoll, events, most, rest...); }, consider_ready);
}

int ChangeEpoll(int epoll, int change, int descriptor, epoll_event* event,
                int (*original)(int, int, int, epoll_event*)) {
  const int result = original(epoll, change, descriptor, event);
  if (result == 0) NoteEpollChange(epoll, descriptor, change == EPOLL_CTL_DEL ? nullptr : event);
  return result;
}

int AwaitSets(int count, const fd_set* readable, const fd_set* writable, const auto& call) {
  return AwaitAny(call, [&](HandoffWait& wait, int /*ready*/) {
    for (int descriptor = 0; descriptor < std::min(count, FD_SETSIZE); ++descriptor) {
      const Channel channel = ChannelOf(descriptor);
      if (channel == 0) continue;
      ConsiderReady(wait, channel, readable != nullptr && FD_ISSET(descriptor, readable),
                    writable != nullptr && FD_ISSET(descriptor, writable));
    }
  });
}

int Select(int count, fd_set* readable, fd_set* writable, fd_set* failed, timeval* timeout,
           int (*original)(int, fd_set*, fd_set*, fd_set*, timeval*)) {
  return AwaitSets(count, readable, writable,
                   [&] { return original(count, readable, writable, failed, timeout); });
}

constinit Address g_original_pselect = 0;

int SelectWithMask(int count, fd_set* readable, fd_set* writable, fd_set* failed,
                   const timespec* timeout, const sigset_t* mask) {
  const auto original = reinterpret_cast<decltype(&SelectWithMask)>(g_original_pselect);
  return AwaitSets(count, readable, writable,
                   [&] { return original(count, readable, writable, failed, timeout, mask); });
}

}  // namespace

void FollowDescriptors() {
  FollowInGlibc(RedirectTo("pipe", DescriptorCalls<>::MakePipe));
  FollowInGlibc(RedirectTo("pipe2", DescriptorCalls<int>::MakePipe));
  FollowInGlibc(RedirectTo("eventfd", MakeEventfd));
  FollowInGlibc(RedirectTo("dup", DescriptorCalls<>::Duplicate));
  FollowInGlibc(RedirectTo("dup2", DescriptorCalls<int>::Duplicate));
  FollowInGlibc(RedirectTo("dup3", DescriptorCalls<int, int>::Duplicate));
  FollowInGlibc(RedirectTo("close", Close));
  for (const char* read : {"read", "readv"}) FollowInGlibc(RedirectTo(read, Read));
  for (const char* write : {"write", "writev"}) FollowInGlibc(RedirectTo(write, Write));
  FollowInGlibc(RedirectTo("poll", DescriptorCalls<int>::Poll));
  FollowInGlibc(RedirectTo("ppoll", DescriptorCalls<const timespec*, const sigset_t*>::Poll));
  FollowInGlibc(RedirectTo("select", Select));
  FollowInGlibc(RedirectTo("pselect", SelectWithMask, g_original_pselect));
  FollowInGlibc(RedirectTo("epoll_ctl", ChangeEpoll));
  FollowInGlibc(RedirectTo("epoll_wait", DescriptorCalls<int>::Epoll));
  FollowInGlibc(RedirectTo("epoll_pwait", DescriptorCalls<int, const sigset_t*>::Epoll));
  FollowInGlibc(
      RedirectTo("epoll_pwait2", DescriptorCalls<const timespec*, const sigset_t*>::Epoll));
}

}  // namespace sampler::runtime
