#include "doctor/patient_work.h"

#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstdint>

namespace sampler::doctor {
namespace {

constexpr double kHeavySeconds = 0.7;
constexpr double kLightSeconds = 0.3;
constexpr double kCopySeconds = 0.3;

volatile double g_light_seconds = 0;

// Repeats `step` inside the calling function. The clock is a system call, so it is read seldom.
template <typename Step>
[[gnu::always_inline]] inline double RepeatFor(double seconds, int steps_a_round, Step step) {
  const double start = SecondsOn(CLOCK_THREAD_CPUTIME_ID);
  double spent = 0;
  do {
    for (int i = 0; i < steps_a_round; ++i) step();
    spent = SecondsOn(CLOCK_THREAD_CPUTIME_ID) - start;
  } while (spent < seconds);
  return spent;
}

[[gnu::always_inline]] inline double ComputeFor(double seconds) {
  constexpr int kStepsARound = 1'000'000;
  volatile std::uint64_t sum = 0;
  return RepeatFor(
      seconds, kStepsARound, [&]() __attribute__((always_inline)) { sum = sum + 1; });
}

}  // namespace

double SecondsOn(clockid_t clock) {
  constexpr double kSecondsPerNs = 1e-9;
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * kSecondsPerNs;
}

SAMPLER_PATIENT double sampler_patient_heavy(double seconds) { return ComputeFor(seconds); }

// No cached rule describes a signal's frame, so its stacks need the unwinder itself.
SAMPLER_PATIENT void sampler_patient_light(int /*signal*/) {
  g_light_seconds = ComputeFor(kLightSeconds);
}

SAMPLER_PATIENT double sampler_patient_copy() {
  constexpr int kStepsARound = 1000;
  std::array<int, 2> ends{};
  std::array<char, PIPE_BUF> bytes{};
  if (pipe(ends.data()) != 0) return 0;
  return RepeatFor(kCopySeconds, kStepsARound, [&] {
    return write(ends[1], bytes.data(), bytes.size()) > 0 &&
           read(ends[0], bytes.data(), bytes.size()) > 0;
  });
}

SAMPLER_PATIENT void sampler_patient_work(Testimony& testimony) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  testimony.seconds["heavy"] = sampler_patient_heavy(kHeavySeconds);
  std::signal(SIGUSR1, sampler_patient_light);
  raise(SIGUSR1);
  testimony.seconds["light"] = g_light_seconds;
  testimony.seconds["copy"] = sampler_patient_copy();
}

}  // namespace sampler::doctor
