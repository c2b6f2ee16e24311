// One run of the patient under the library.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/profile/profile.h"
#include "doctor/patient.h"
#include "launch/launch.h"

namespace sampler::doctor {

struct Visit {
  Profile profile;
  Testimony testimony;
};

// The executable, which is the patient too.
absl::StatusOr<std::filesystem::path> OwnExecutable();

// Fails unless the patient ends well and leaves a profile. The user's own SAMPLER_* variables don't
// apply. If the user ends the patient, as by Ctrl-C, this process ends too.
absl::StatusOr<Visit> ProfilePatient(const std::string& task, Environment settings = {});

}  // namespace sampler::doctor
