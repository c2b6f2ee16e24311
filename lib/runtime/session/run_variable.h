// SAMPLER_RUN, the one change to the environment: it tells a process which run it belongs to.
//
// Its value is "ID.ROOT.RANK.SETTINGS.EXEC.START.FOLDER", or the ID alone when `sampler run` sets
// it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace sampler::runtime {

struct RunVariable {
  std::string id;
  std::int64_t root_pid = 0;
  std::int64_t rank = -1;
  std::int64_t settings_hash = 0;  // Of the settings whose problems were reported already.
  std::int64_t exec_pid = 0;       // A process whose time up to its exec is in an earlier profile.
  std::int64_t timetable_ms =
      0;  // When a delay or duration began, in 32 bits of the monotonic clock.
  std::string folder;

  static RunVariable Parse(std::string_view value);
};

// Puts the variable into the environment, if LD_PRELOAD names this library.
void ExportRunVariable(const RunVariable& run);

bool PreloadsThisLibrary(char* const* environment);

// For system() and popen(), which pass on the environment as it stands.
void WithdrawRunVariableIfUnwanted();

// Calls `start` with the environment that a new program should get: with SAMPLER_RUN exactly if
// LD_PRELOAD names this library. It uses no heap and changes nothing, so a vfork child and a
// signal handler may call it.
struct EnvironmentUser {
  int (*start)(const void* state, char* const* environment);
  const void* state;
};
int WithEnvironmentForNewProgram(char* const* environment, bool time_is_accounted,
                                 EnvironmentUser user);

template <typename Start>
int WithEnvironmentForNewProgram(char* const* environment, bool time_is_accounted,
                                 const Start& start) {
  const auto call = [](const void* state, char* const* adjusted) {
    return (*static_cast<const Start*>(state))(adjusted);
  };
  return WithEnvironmentForNewProgram(environment, time_is_accounted,
                                      EnvironmentUser{call, &start});
}

}  // namespace sampler::runtime
