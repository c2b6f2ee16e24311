#include "runtime/collector/perf_events.h"

#include <sys/ioctl.h>

#include "runtime/signals/own_signal.h"
#include "runtime/sys/own_calls.h"

namespace sampler::runtime {
namespace {

constexpr long kDescriptorsLeftFree = 16;

// A thread that has run this long without a sample has really blocked our signal.
constexpr Nanoseconds kLongestSilence = 40 * kNsPerMs;

Descriptor OpenPerfEvent(perf_event_attr attributes, pid_t tid) {
  if (!MayCallFor(Purpose::kPerfEvents)) return Descriptor(-EPERM);
  attributes.size = sizeof attributes;
  attributes.exclude_hv = 1;
  Descriptor event(Syscall(SYS_perf_event_open, &attributes, tid, -1, -1, PERF_FLAG_FD_CLOEXEC));
  return event.get() < DescriptorLimit() - kDescriptorsLeftFree ? std::move(event)
                                                                : Descriptor(-EMFILE);
}

Descriptor OpenCounter(const CounterStatus& counter, pid_t tid) {
  perf_event_attr attributes{.type = counter.event->type, .config = counter.event->config};
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.exclude_kernel = counter.user_mode_only ? 1 : 0;
  return OpenPerfEvent(attributes, tid);
}

bool IsRefusal(long error) { return error == -EACCES || error == -EPERM; }

std::string WhyPerfFailed(long error) {
  if (IsRefusal(error))
    return "not permitted by kernel.perf_event_paranoid or a container's policy";
  if (error == -ENOENT || error == -EOPNOTSUPP) return "this machine has no such event";
  return "perf_event_open: " + ErrorText(error);
}

CounterStatus TryCounter(const std::string& name) {
  CounterStatus counter{name, format::FindPerfEvent(name)};
  long error = OpenCounter(counter, 0).error();
  // These happen only in the kernel, so counting them in user mode would give a false zero.
  const bool happens_in_kernel = counter.event->type == PERF_TYPE_SOFTWARE &&
                                 (counter.event->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                  counter.event->config == PERF_COUNT_SW_CPU_MIGRATIONS);
  if (IsRefusal(error) && !happens_in_kernel) {
    counter.user_mode_only = true;
    counter.reason = "user mode only";
    error = OpenCounter(counter, 0).error();
  }
  counter.supported = error == 0;
  if (!counter.supported) counter.reason = WhyPerfFailed(error);
  return counter;
}

// With more events than the CPU has counters, the kernel takes turns, and we scale up.
std::int64_t ReadCounter(const Descriptor& counter) {
  struct {
    std::uint64_t count, enabled_ns, running_ns;
  } reading{};
  Syscall(SYS_read, counter.get(), &reading, sizeof reading);
  if (reading.running_ns == 0) return 0;
  const double scale =
      static_cast<double>(reading.enabled_ns) / static_cast<double>(reading.running_ns);
  return static_cast<std::int64_t>(static_cast<double>(reading.count) * scale);
}

}  // namespace

PerfEvents::PerfEvents(const std::vector<std::string>& counters, Notes& notes) : notes_(notes) {
  for (const std::string& name : counters) counters_.push_back(TryCounter(name));
}

void PerfEvents::Update(LiveThread& thread) {
  if (thread.events.counters.size() != counters_.size()) OpenCounters(thread);
  if (thread.record == nullptr) return;
  const Nanoseconds period = g_sampling.task_clock_period != 0 ? g_sampling.task_clock_period
                                                               : thread.events.wanted_period;
  if (period == 0 || !WantsTaskClock(thread)) {
    thread.events.task_clock.Close();
  } else if (!thread.events.task_clock.is_open()) {
    OpenTaskClock(thread, period);
  }
  thread.record->task_clock_period = thread.events.task_clock.is_open() ? period : 0;
}

void PerfEvents::ChangePeriod(LiveThread& thread) {
  const Descriptor& clock = thread.events.task_clock;
  const auto period = static_cast<std::uint64_t>(thread.events.wanted_period);
  if (clock.is_open() && Syscall(SYS_ioctl, clock.get(), PERF_EVENT_IOC_PERIOD, &period) == 0)
    thread.record->task_clock_period = thread.events.wanted_period;
}

void PerfEvents::Close(LiveThread& thread) {
  ReadCounters(thread);
  thread.events = {.cpu_at_last_sample = thread.events.cpu_at_last_sample,
                   .closed_counts = thread.totals};
  if (thread.record != nullptr) thread.record->task_clock_period = 0;
}

void PerfEvents::ReadCounters(LiveThread& thread) const {
  for (std::size_t i = 0; i < thread.events.counters.size(); ++i) {
    const std::size_t field = Totals::kFirstCounter + i;
    thread.totals.Raise(
        field, thread.events.closed_counts[field] + ReadCounter(thread.events.counters[i]));
  }
}

bool PerfEvents::WantsTaskClock(LiveThread& thread) {
  const Nanoseconds cpu_ns = thread.totals[Totals::kCpuNs];
  const bool is_about_to_open =
      thread.events.wanted_period != 0 && !thread.events.task_clock.is_open();
  if (thread.sampled_since_look || !g_sampling.recording || is_about_to_open)
    thread.events.cpu_at_last_sample = cpu_ns;
  if (!task_clocks_allowed_ || task_clocks_refused_ || !g_sampling.recording) return false;
  rlimit limit{};
  Syscall(SYS_getrlimit, RLIMIT_SIGPENDING, &limit);
  if (limit.rlim_cur < kSignalQueueForTaskClocks) {
    NoteSignalLimit();
    return false;
  }
  return cpu_ns - thread.events.cpu_at_last_sample < kLongestSilence;
}

void PerfEvents::NoteSignalLimit() {
  if (g_sampling.task_clock_period == 0) return;
  notes_.Add("task-clock-signal-limit",
             "The rate fell to the kernel's tick: the limit on queued signals "
             "(RLIMIT_SIGPENDING) is too low for the perf task clock.");
}

void PerfEvents::OpenTaskClock(LiveThread& thread, Nanoseconds period) {
  const bool was_asked_for = g_sampling.task_clock_period != 0;
  perf_event_attr attributes{.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK};
  attributes.sample_period = static_cast<std::uint64_t>(period);
  attributes.disabled = 1;
  // A signal raised in the kernel could cut a wait short. The CPU timer samples that time.
  attributes.exclude_kernel = 1;
  Descriptor event = OpenPerfEvent(attributes, thread.tid);
  if (!event.is_open()) {
    if (event.error() == -ESRCH) return;
    task_clocks_refused_ = event.error() != -EMFILE;
    if (!was_asked_for) return;
    notes_.Add(
        "no-task-clock",
        "The rate is held to the kernel's tick, " + std::to_string(kNsPerSecond / KernelTick()) +
            " Hz, where the perf task clock is unavailable: " + WhyPerfFailed(event.error()) + ".");
    return;
  }
  g_sampling.uses_task_clocks = true;
  const f_owner_ex owner{F_OWNER_TID, thread.tid};
  const bool signals_thread = Syscall(SYS_fcntl, event.get(), F_SETOWN_EX, &owner) == 0 &&
                              Syscall(SYS_fcntl, event.get(), F_SETSIG, OwnSignal()) == 0 &&
                              Syscall(SYS_fcntl, event.get(), F_SETFL, O_ASYNC) == 0;
  if (!signals_thread || Syscall(SYS_ioctl, event.get(), PERF_EVENT_IOC_ENABLE, 0) != 0) return;
  thread.events.task_clock = std::move(event);
  used_task_clock_ = was_asked_for;
}

void PerfEvents::OpenCounters(LiveThread& thread) {
  for (const CounterStatus& counter : counters_) {
    Descriptor event = counter.supported ? OpenCounter(counter, thread.tid) : Descriptor();
    if (counter.supported && !event.is_open() && event.error() != -ESRCH) {
      notes_.Add("counters-missed",
                 "Counters miss some threads: " + WhyPerfFailed(event.error()) + ".");
    }
    thread.events.counters.push_back(std::move(event));
  }
}

}  // namespace sampler::runtime
