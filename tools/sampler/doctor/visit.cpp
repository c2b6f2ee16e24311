#include "doctor/visit.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "analysis/profile/read.h"
#include "base/values.h"
#include "format/setting_list.h"

namespace sampler::doctor {
namespace {

absl::Status CheckEnding(const Ending& ending) {
  if (ending.signal == SIGSYS) return Error("a seccomp filter killed the test program");
  if (ending.signal == SIGKILL) {
    return Error("the test program hung for ", kPatientTimeLimitSeconds, " s, or was killed");
  }
  if (ending.signal != 0) {
    return Error("the test program was ended by ", base::SignalName(ending.signal));
  }
  if (ending.exit_code != 0) return Error("the test program exited with ", ending.exit_code);
  return absl::OkStatus();
}

absl::StatusOr<Visit> VisitIn(const std::string& folder, const std::string& task,
                              Environment settings, Ending& ending) {
  SAMPLER_ASSIGN_OR_RETURN(const std::string self, OwnExecutable());
  const std::string testimony_path = folder + "/testimony";
  settings["SAMPLER_OUTPUT"] = folder + "/profile.json";
  settings["SAMPLER_QUIET"] = "1";
  SAMPLER_ASSIGN_OR_RETURN(
      const ProfiledRun run,
      RunProfiled({self, "doctor", "--patient", task, "--testimony", testimony_path}, settings));
  ending = run.ending;
  SAMPLER_RETURN_IF_ERROR(CheckEnding(ending));
  if (run.files.empty()) return Error("the test program left no profile");
  Visit visit;
  SAMPLER_ASSIGN_OR_RETURN(visit.profile, ReadProfile(run.files.front()));
  SAMPLER_ASSIGN_OR_RETURN(visit.testimony, ReadTestimony(testimony_path));
  return visit;
}

}  // namespace

absl::StatusOr<std::filesystem::path> OwnExecutable() {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) return Error("/proc is not mounted (/proc/self/exe: ", error.message(), ")");
  return path;
}

absl::StatusOr<Visit> ProfilePatient(const std::string& task, Environment settings) {
  for (const format::SettingInfo& setting : format::kSettingList) {
    unsetenv(std::string(setting.variable).c_str());
  }
  std::error_code error;
  std::string folder = std::filesystem::temp_directory_path(error) / "sampler-doctor-XXXXXX";
  if (error || mkdtemp(folder.data()) == nullptr) {
    return Error("can't make a temporary folder (", error ? error.message() : std::strerror(errno),
                 "): set TMPDIR");
  }
  Ending ending;
  absl::StatusOr<Visit> visit = VisitIn(folder, task, std::move(settings), ending);
  std::filesystem::remove_all(folder, error);
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
    if (ending.signal == signal) DieBy(signal);
  }
  return visit;
}

}  // namespace sampler::doctor
