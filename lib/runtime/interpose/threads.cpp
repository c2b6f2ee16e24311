// The ways to start a thread.
#include <mqueue.h>
#include <pthread.h>
#include <threads.h>

#include <cerrno>
#include <utility>

#include "runtime/interpose/thread_count.h"
#include "runtime/sampling/record_pool.h"
#include "runtime/sampling/thread_life.h"
#include "runtime/session/startup.h"
#include "runtime/signals/own_signal.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

ThreadRecord* PrepareThread(ThreadStart start, const pthread_attr_t* attributes) {
  StartProfiling();
  if (!IsProfilingThisProcess()) return nullptr;
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);  // Owns nothing, and so needs no destroying.
  if (attributes == nullptr) attributes = &defaults;
  std::size_t stack_bytes = 0;
  pthread_attr_getstacksize(attributes, &stack_bytes);
  sigset_t mask;
  const auto read_own_mask = RealIfAny::pthread_attr_getsigmask_np();
  const bool inherits_mask = read_own_mask == nullptr || read_own_mask(attributes, &mask) != 0;
  return PrepareNewThread(start, stack_bytes, inherits_mask && HostBlocksOwnSignal());
}

// glibc starts the thread for a SIGEV_THREAD callback itself, so the callback has to attach it.
// The callback's argument is the host's, so each distinct callback gets a stand-in of its own.
using Callback = void (*)(sigval);
constexpr std::size_t kMostCallbacks = 32;
constinit std::array<std::atomic<Callback>, kMostCallbacks> g_callbacks{};

template <std::size_t kIndex>
void AttachAndCall(sigval value) {
  if (IsProfilingThisProcess()) AttachCurrentThread();
  g_callbacks[kIndex].load()(value);
}

constexpr auto kStandIns = []<std::size_t... kIndexes>(std::index_sequence<kIndexes...>) {
  return std::array<Callback, kMostCallbacks>{AttachAndCall<kIndexes>...};
}
(std::make_index_sequence<kMostCallbacks>());

sigevent WithSampledCallback(sigevent event) {
  if (event.sigev_notify != SIGEV_THREAD) return event;
  for (std::size_t i = 0; i < kMostCallbacks; ++i) {
    Callback taken = nullptr;
    if (g_callbacks[i].compare_exchange_strong(taken, event.sigev_notify_function) ||
        taken == event.sigev_notify_function) {
      event.sigev_notify_function = kStandIns[i];
      break;
    }
  }
  return event;
}

}  // namespace

SAMPLER_EXPORT int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                  void* (*function)(void*), void* argument) noexcept {
  ThreadRecord* record = PrepareThread({function, argument}, attributes);
  const auto create = [&] {
    if (record == nullptr) return Real().pthread_create(thread, attributes, function, argument);
    return Real().pthread_create(thread, attributes, SampledThreadEntry, record);
  };
  int error = create();
  // It also gives EAGAIN for lack of memory, but errno is still that of the call that failed.
  if (error == EAGAIN && GiveWayAtTaskLimit(errno)) error = create();
  if (error != 0 && record != nullptr) ReturnRecord(record);
  return error;
}

// The two kinds of thread function differ only in how much of the result's register they use.
SAMPLER_EXPORT int thrd_create(thrd_t* thread, thrd_start_t function, void* argument) {
  const auto as_pthread_function = reinterpret_cast<void* (*)(void*)>(AddressOf(function));
  ThreadRecord* record = PrepareThread({as_pthread_function, argument}, nullptr);
  if (record == nullptr) return Real().thrd_create(thread, function, argument);
  const auto entry = reinterpret_cast<thrd_start_t>(AddressOf(SampledThreadEntry));
  const int result = Real().thrd_create(thread, entry, record);
  if (result != thrd_success) ReturnRecord(record);
  return result;
}

// One function under both of the versions that behave alike; see exports.map.
asm(".symver InterposedTimerCreate, timer_create@" SAMPLER_VERSION_OF_TIMER_CREATE);
asm(".symver InterposedTimerCreate, timer_create@@GLIBC_2.34");
SAMPLER_EXPORT int InterposedTimerCreate(clockid_t clock, sigevent* event,
                                         timer_t* timer) noexcept {
  if (event == nullptr) return Real().timer_create(clock, event, timer);
  sigevent sampled = WithSampledCallback(*event);
  return Real().timer_create(clock, &sampled, timer);
}

SAMPLER_EXPORT int mq_notify(mqd_t queue, const sigevent* event) noexcept {
  if (event == nullptr) return Real().mq_notify(queue, event);
  const sigevent sampled = WithSampledCallback(*event);
  return Real().mq_notify(queue, &sampled);
}

}  // namespace sampler::runtime
