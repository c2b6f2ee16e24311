#include "runtime/wakers/channels.h"

#include <atomic>

#include "runtime/sampling/thread_record.h"
#include "runtime/sys/own_calls.h"

namespace sampler::runtime {
namespace {

// A descriptor beyond these is taken for the outside.
constexpr std::size_t kMostDescriptors = 16384;
constexpr std::size_t kMostEpollEntries = 256;

struct EpollEntry {
  std::atomic<int> descriptor_plus_one{0};  // 0 if it is free.
  std::atomic<int> epoll{0};
  std::atomic<std::uint64_t> word{0};
};

constinit std::array<std::atomic<Channel>, kMostDescriptors> g_channels{};
constinit std::atomic<Channel> g_last_channel{0};
constinit std::array<EpollEntry, kMostEpollEntries> g_epoll_entries{};
constinit std::atomic<std::size_t> g_used_epoll_entries{0};

std::span<EpollEntry> UsedEpollEntries() {
  return std::span(g_epoll_entries).first(std::min(g_used_epoll_entries.load(), kMostEpollEntries));
}

EpollEntry* ClaimEpollEntry(int descriptor) {
  const auto claim = [&](EpollEntry& entry) {
    int free = 0;
    return entry.descriptor_plus_one.compare_exchange_strong(free, descriptor + 1);
  };
  for (EpollEntry& entry : UsedEpollEntries()) {
    if (claim(entry)) return &entry;
  }
  const std::size_t next = g_used_epoll_entries++;
  return next < kMostEpollEntries && claim(g_epoll_entries[next]) ? &g_epoll_entries[next]
                                                                  : nullptr;
}

}  // namespace

Channel ChannelOf(int descriptor) {
  const auto index = static_cast<std::size_t>(descriptor);
  return index < kMostDescriptors ? g_channels[index].load(std::memory_order_relaxed) : 0;
}

bool HasChannels() { return g_last_channel.load(std::memory_order_relaxed) != 0; }

Channel NewChannel() { return ++g_last_channel; }

void SetChannel(int descriptor, Channel channel) {
  const auto index = static_cast<std::size_t>(descriptor);
  if (index >= kMostDescriptors || ChannelOf(descriptor) == channel) return;
  if (!MayCallFor(Purpose::kProfiling) || (t_record != nullptr && t_record->tid != ThreadId())) {
    return;
  }
  g_channels[index] = channel;
  for (EpollEntry& entry : UsedEpollEntries()) {
    if (entry.descriptor_plus_one == descriptor + 1) entry.descriptor_plus_one = 0;
  }
}

void NoteEpollChange(int epoll, int descriptor, const epoll_event* event_or_null) {
  if (ChannelOf(descriptor) == 0) return;
  for (EpollEntry& entry : UsedEpollEntries()) {
    if (entry.descriptor_plus_one == descriptor + 1 && entry.epoll == epoll) {
      entry.descriptor_plus_one = 0;
    }
  }
  if (EpollEntry* entry = event_or_null != nullptr ? ClaimEpollEntry(descriptor) : nullptr) {
    entry->epoll = epoll;
    entry->word = event_or_null->data.u64;
  }
}

// Not by the number of the epoll alone: Rust's mio, for one, registers through a duplicate of it.
Channel ChannelOfEvent(int epoll, const epoll_event& event) {
  Channel channel = 0;
  for (const EpollEntry& entry : UsedEpollEntries()) {
    if (entry.word != event.data.u64 || entry.descriptor_plus_one == 0) continue;
    channel = ChannelOf(entry.descriptor_plus_one - 1);
    if (entry.epoll == epoll) break;
  }
  return channel;
}

}  // namespace sampler::runtime
