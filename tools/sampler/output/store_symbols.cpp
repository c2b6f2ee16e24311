#include "output/store_symbols.h"

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "analysis/profile/read.h"
#include "analysis/profile/write.h"
#include "cli/command.h"

namespace sampler {
namespace {

absl::Status StoreSymbolsIn(const SymbolFlags& symbols, CodeDetail detail,
                            const std::string& file) {
  SAMPLER_ASSIGN_OR_RETURN(Profile profile, ReadProfile(file));
  if (std::ranges::any_of(profile.processes, MayStillWrite)) return absl::OkStatus();
  SAMPLER_ASSIGN_OR_RETURN(const std::vector<std::string> notes,
                           symbols.Symbolize(profile, detail));
  for (const std::string& note : notes) PrintMessage(note);
  return RewriteProfile(profile, file);
}

}  // namespace

bool MayStillWrite(const Process& process) {
  return process.ended_by == format::kEndedByCheckpoint &&
         (kill(static_cast<pid_t>(process.pid), 0) == 0 || errno == EPERM);
}

absl::Status RewriteProfile(const Profile& profile, const std::string& path) {
  std::error_code no_time;
  const auto written = std::filesystem::last_write_time(path, no_time);
  SAMPLER_RETURN_IF_ERROR(WriteProfile(profile, path));
  if (!no_time) std::filesystem::last_write_time(path, written, no_time);
  return absl::OkStatus();
}

void StoreSymbols(const SymbolFlags& symbols, CodeDetail detail,
                  const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    const absl::Status status = StoreSymbolsIn(symbols, detail, file);
    if (!status.ok()) PrintMessage(absl::StrCat("no lines were stored: ", status.message()));
  }
}

}  // namespace sampler
