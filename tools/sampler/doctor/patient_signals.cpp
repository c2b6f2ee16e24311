#include <poll.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "doctor/patient_work.h"

namespace sampler::doctor {
namespace {

sigset_t g_mask_in_handler;

void NoteMask(int /*signal*/) { sigprocmask(SIG_BLOCK, nullptr, &g_mask_in_handler); }

sigset_t MaskWith(int signal) {
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, signal);
  return mask;
}

// A timer's signal must end a wait, and its handler run under that wait's mask.
std::string FindTimerDisturbance() {
  constexpr itimerspec kSoon{.it_value = {.tv_nsec = 20'000'000}};
  constexpr timespec kPatience{.tv_sec = 3};
  const sigset_t outside = MaskWith(SIGALRM);
  const sigset_t inside = MaskWith(SIGWINCH);
  sigprocmask(SIG_SETMASK, &outside, nullptr);
  std::signal(SIGALRM, NoteMask);
  timer_t timer{};
  if (timer_create(CLOCK_MONOTONIC, nullptr, &timer) != 0 ||
      timer_settime(timer, 0, &kSoon, nullptr) != 0) {
    return absl::StrCat("the program can't set a timer: ", std::strerror(errno));
  }
  if (ppoll(nullptr, 0, &kPatience, &inside) == 0) return "the program's timer never fired";
  if (sigismember(&g_mask_in_handler, SIGWINCH) != 1) return "a handler ran under the wrong mask";
  sigset_t after;
  sigprocmask(SIG_BLOCK, nullptr, &after);
  const bool is_restored = sigismember(&after, SIGALRM) == 1 && sigismember(&after, SIGWINCH) == 0;
  return is_restored ? "" : "the program's signal mask changed";
}

// The work between the sleeps makes samples fall due around them.
std::string FindInterruptedSleeps() {
  constexpr int kSleeps = 50;
  constexpr timespec kMoment{.tv_nsec = 100'000};
  int interrupted = 0;
  for (int i = 0; i < kSleeps; ++i) {
    sampler_patient_heavy(0);
    if (nanosleep(&kMoment, nullptr) != 0) ++interrupted;
  }
  return interrupted == 0 ? "" : absl::StrCat(interrupted, " of ", kSleeps, " sleeps ended early");
}

}  // namespace

std::string FindDisturbance() {
  const std::string disturbance = FindTimerDisturbance();
  return disturbance.empty() ? FindInterruptedSleeps() : disturbance;
}

}  // namespace sampler::doctor
