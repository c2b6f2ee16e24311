#include "doctor/patient.h"

#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "analysis/profile/files.h"
#include "analysis/profile/read.h"
#include "control/client.h"
#include "doctor/patient_work.h"

namespace sampler::doctor {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Testimony, seconds, complaints)

namespace {

// A hang is one of the faults to be found, and may come with all signals blocked.
void LimitOwnLife() {
  sigevent kill_event{};
  kill_event.sigev_notify = SIGEV_SIGNAL;
  kill_event.sigev_signo = SIGKILL;
  timer_t timer{};
  const itimerspec limit{.it_value = {.tv_sec = kPatientTimeLimitSeconds}};
  if (timer_create(CLOCK_MONOTONIC, &kill_event, &timer) != 0) return;
  timer_settime(timer, 0, &limit, nullptr);
}

absl::Status SnapshotSelf() {
  SAMPLER_ASSIGN_OR_RETURN(const ProcessStatus status, SendControlRequest(getpid(), "snapshot"));
  return ReadProfile(status.file).status();
}

}  // namespace

absl::Status RunPatient(const std::string& task, const std::string& testimony_path) {
  constexpr double kBriefSeconds = 0.1;
  LimitOwnLife();
  Testimony testimony;
  if (task == kEssentialsTask) {
    sampler_patient_work(testimony);
    WaitInEveryWay();
    testimony.complaints["signals"] = FindDisturbance();
    testimony.seconds["process"] = SecondsOn(CLOCK_THREAD_CPUTIME_ID);
  } else if (task == kProbesTask) {
    const double start = SecondsOn(CLOCK_MONOTONIC);
    for (int call = 0; call < kProbedCalls; ++call) sampler_patient_heavy(0);
    testimony.seconds["heavy"] = SecondsOn(CLOCK_MONOTONIC) - start;
  } else {
    sampler_patient_heavy(kBriefSeconds);
  }
  if (task == kControlTask) testimony.complaints["control"] = std::string(SnapshotSelf().message());
  const auto lenient = nlohmann::json::error_handler_t::replace;
  return WriteFile(testimony_path, nlohmann::json(testimony).dump(-1, ' ', false, lenient));
}

absl::StatusOr<Testimony> ReadTestimony(const std::string& path) {
  SAMPLER_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  return nlohmann::json::parse(text).get<Testimony>();
}

}  // namespace sampler::doctor
