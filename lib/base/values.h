// Parsers for values as people type them: any letter case, with stray spaces around them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sampler::base {

std::string_view Trim(std::string_view text);
std::string Lowercase(std::string_view text);

// The trimmed, non-empty items of a comma-separated list.
std::vector<std::string> SplitList(std::string_view text);

std::optional<std::int64_t> ParseInteger(std::string_view text);

// 1, true, yes or on; 0, false, no or off.
std::optional<bool> ParseSwitch(std::string_view text);

// "250ms", "1.5s", "2m", "1h", "1m30s". A bare number is seconds.
std::optional<std::int64_t> ParseDurationNs(std::string_view text);

// "64M", "64 MiB", "1.5g", "8192k". A bare number is MiB if small, and bytes if a MiB or more.
std::optional<std::int64_t> ParseSizeBytes(std::string_view text);

// "USR2", "sigusr2", "12", "RTMIN+3".
std::optional<int> ParseSignal(std::string_view text);

// "SIGUSR2", or "signal 40" for one without a name.
std::string SignalName(int signal);

}  // namespace sampler::base
