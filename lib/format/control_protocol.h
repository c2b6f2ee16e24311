// How `sampler ctl` talks to a profiled process.
//
// The collector listens on the abstract Unix stream socket "sampler.<pid>.<random>.<run tag>". A
// client sends one line, "VERB" or "VERB NAME". The answer is one JSON object, after which the
// socket is closed:
// {"error": text}, or the process's status, with "file" if a snapshot was written.
//
// `sampler record` listens on "sampler-window.<run tag>". A process connects there when it is sent
// "record", and whenever it starts. A byte from the recorder opens the window; a process that has
// just started doesn't wait for that. When the recorder's side closes, or the process ends, it
// answers with its profile of the window.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace sampler::format {

inline constexpr std::string_view kControlSocketPrefix = "sampler.";
inline constexpr std::string_view kWindowSocketPrefix = "sampler-window.";
inline constexpr std::size_t kLongestPhaseName = 255;

// As much of a run's id as a socket's name has room for.
inline std::string_view RunTag(std::string_view run) {
  constexpr std::size_t kLongestTag = 32;
  return run.substr(0, std::min(run.find_first_of("-\n"), kLongestTag));
}

enum class ControlVerb { kStatus, kPause, kResume, kReset, kPhase, kSnapshot, kRecord };
inline constexpr auto kControlVerbNames = std::to_array<std::string_view>(
    {"status", "pause", "resume", "reset", "phase", "snapshot", "record"});

}  // namespace sampler::format
