// The program that `sampler doctor` profiles: a hidden mode of the command itself, which measures
// its own true answers.
#pragma once

#include <map>
#include <string>

#include "analysis/profile/status.h"

namespace sampler::doctor {

// Each task runs in a process of its own, since a system-call filter may kill one.
inline constexpr const char* kEssentialsTask = "essentials";
inline constexpr const char* kProbesTask = "probes";
inline constexpr const char* kPerfTask = "perf";
inline constexpr const char* kControlTask = "control";

inline constexpr int kPatientTimeLimitSeconds = 60;  // It then kills itself.
inline constexpr int kProbedCalls = 100;
inline constexpr double kWaitSeconds = 0.6;  // The least that each wait lasts.

struct Testimony {
  std::map<std::string, double> seconds;          // By function, or "process".
  std::map<std::string, std::string> complaints;  // By check: what the patient saw go wrong.
};

// Does the task in this process, and writes its testimony to the file.
absl::Status RunPatient(const std::string& task, const std::string& testimony_path);

absl::StatusOr<Testimony> ReadTestimony(const std::string& path);

}  // namespace sampler::doctor
