#include "runtime/allocations/heap_events.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <new>
#include <vector>

#include "runtime/allocations/countdown.h"
#include "runtime/sampling/cpu_timer.h"
#include "runtime/sampling/thread_record.h"
#include "runtime/sys/doorbell.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/ring.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kHeapQueueWords = 131072;
constexpr std::size_t kHeapWordsWorthWaking = kHeapQueueWords / 4;

// A thread waits for a busy collector rather than lose an event: long only if it is to be exact.
constexpr Nanoseconds kLongestWaitWhenSampling = 250 * kNsPerMs;
constexpr Nanoseconds kLongestWaitWhenExact = 10 * kNsPerSecond;
constexpr Nanoseconds kPollForRoom = 200 * kNsPerUs;

using HeapQueue = Ring<kHeapQueueWords>;
using HeapEventWords = std::array<std::uint64_t, sizeof(HeapEvent) / sizeof(std::uint64_t)>;

constinit HeapQueue* g_heap_queue = nullptr;
constinit std::uint64_t g_first_mean_gap = 0;

SAMPLER_PER_PROCESS std::atomic<pid_t> g_heap_process{0};
SAMPLER_PER_PROCESS Mutex g_heap_queue_mutex;
SAMPLER_PER_PROCESS Nanoseconds g_latest_heap_event = 0;
SAMPLER_PER_PROCESS std::atomic<std::int64_t> g_lost_heap_events{0};
SAMPLER_PER_PROCESS std::atomic<bool> g_waited_in_vain{false};  // Until the collector is back.

void BeginInThisProcess() {
  Countdown::next_seed = Scramble(Now() + ProcessId());
  t_countdown = {};
  g_heap_process = ProcessId();
  g_mean_gap = g_first_mean_gap;
}

// Returns whether it holds the mutex. There may be no room even then.
bool LockWithRoomFor(std::size_t words) {
  const bool is_exact = g_mean_gap == kEveryAllocation;
  const Nanoseconds deadline =
      Now() + (is_exact ? kLongestWaitWhenExact : kLongestWaitWhenSampling);
  while (g_heap_queue_mutex.LockUntil(deadline)) {
    if (g_heap_queue->size() + words <= kHeapQueueWords) return true;
    if (Now() >= deadline || g_heap_process == 0) g_waited_in_vain = true;
    if (g_waited_in_vain) return true;
    g_heap_queue_mutex.unlock();
    g_collector_doorbell.Ring();
    SleepFor(kPollForRoom);
  }
  return false;
}

Nanoseconds PushLocked(HeapEvent& event, const SectionSet& sections,
                       std::span<const Address> frames) {
  const Address address = event.range.start;
  const bool adds_block = event.kind == HeapEvent::kBirth || event.kind == HeapEvent::kRevival;
  if (event.kind == HeapEvent::kDeath && !g_sampled_addresses.Remove(address)) return 0;
  event.time = g_latest_heap_event = std::max(Now(), g_latest_heap_event + 1);

  std::array<std::uint64_t, HeapEventWords().size() + SectionSetWords().size()> words{};
  auto* end = std::ranges::copy(std::bit_cast<HeapEventWords>(event), words.data()).out;
  if (event.has_sections)
    end = std::ranges::copy(std::bit_cast<SectionSetWords>(sections), end).out;
  const bool is_findable = !adds_block || g_sampled_addresses.Add(address);
  if (is_findable && g_heap_queue->Push({words.data(), end}, frames)) return event.time;
  if (adds_block) g_sampled_addresses.Remove(address);
  ++g_lost_heap_events;
  return 0;
}

}  // namespace

bool StartHeapEvents(std::uint64_t mean_gap) {
  void* memory = MapPages(sizeof(HeapQueue));
  if (memory == nullptr || !g_sampled_addresses.Reserve()) return false;
  g_heap_queue = new (memory) HeapQueue;
  g_first_mean_gap = mean_gap;
  BeginInThisProcess();
  return true;
}

void StopHeapEvents() {
  g_mean_gap = 0;
  g_heap_process = 0;
}

void RestartHeapEventsInChild(bool is_profiled) {
  if (g_heap_queue == nullptr) return;
  g_sampled_addresses.Clear();
  DiscardPages(g_heap_queue, sizeof(HeapQueue));
  new (g_heap_queue) HeapQueue;
  if (is_profiled) {
    BeginInThisProcess();
  } else {
    StopHeapEvents();
  }
}

bool ProcessTakesHeapEvents() {
  return g_heap_process != 0 && MayCallFor(Purpose::kProfiling) && g_heap_process == ProcessId();
}

Nanoseconds SendHeapEvent(HeapEvent event, const SectionSet& sections,
                          std::span<const Address> frames) {
  event.depth = frames.size();
  event.has_sections = sections.size != 0;
  event.is_paused = !g_sampling.recording;
  if (!LockWithRoomFor(HeapEventWords().size() + SectionSetWords().size() + frames.size())) {
    ++g_lost_heap_events;
    return 0;
  }
  const Nanoseconds time = PushLocked(event, sections, frames);
  g_heap_queue_mutex.unlock();
  if (g_heap_queue->size() > kHeapWordsWorthWaking) g_collector_doorbell.Ring();
  return time;
}

std::size_t MeasureHeapEvents() { return g_heap_queue != nullptr ? g_heap_queue->size() : 0; }

void TakeHeapEvents(std::size_t measured, const HeapEventVisitor& visit) {
  if (measured == 0) return;
  std::vector<Address> frames;
  for (std::size_t words = measured; words > 0;) {
    HeapEventWords header{};
    g_heap_queue->Pop(header);
    const auto event = std::bit_cast<HeapEvent>(header);
    SectionSetWords sections{};
    if (event.has_sections) g_heap_queue->Pop(sections);
    frames.resize(event.depth);
    g_heap_queue->Pop(frames);
    words -= header.size() + (event.has_sections ? sections.size() : 0) + frames.size();
    visit(event, std::bit_cast<SectionSet>(sections), frames);
  }
  g_waited_in_vain = false;
}

void WhileNoHeapEventComes(const HeapEventVisitor& visit, const std::function<void()>& work) {
  const std::lock_guard hold(g_heap_queue_mutex);
  TakeHeapEvents(MeasureHeapEvents(), visit);
  work();
}

std::int64_t LostHeapEvents() { return g_lost_heap_events; }

}  // namespace sampler::runtime
