// Which descriptors are the pipes and eventfds that this process has made. Asking the kernel would
// double the cost of a read. Private to this folder.
#pragma once

#include <sys/epoll.h>

#include <functional>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// Both ends of a pipe are one channel. 0 is none.
using Channel = std::uint32_t;

Channel ChannelOf(int descriptor);
bool HasChannels();
Channel NewChannel();

// It does nothing in the child of a vfork, which has this memory but other descriptors.
void SetChannel(int descriptor, Channel channel);

// Odd, and so no lock's address.
inline Address KeyOfData(Channel channel) { return Address{channel} * 4 + 1; }
inline Address KeyOfRoom(Channel channel) { return Address{channel} * 4 + 3; }

// epoll reports the host's own word for a descriptor, so those words are remembered.
void NoteEpollChange(int epoll, int descriptor, const epoll_event* event_or_null);
Channel ChannelOfEvent(int epoll, const epoll_event& event);

}  // namespace sampler::runtime
