// Finds the rows of a profile's tables that a filter's values name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler {

// Whether a JIT compiler made the function.
bool IsGenerated(const Profile& profile, const Function& function);

// "app+0x11a0". Empty if the function has no code of its own, as when it was only ever inlined.
std::string PlaceOfFunction(const Profile& profile, const Function& function);

struct Match {
  std::vector<bool> rows;
  bool any = false;
  std::vector<std::string> misses;  // For each item that matched nothing: why, and what is near.
};

// The items of comma-separated lists.
std::vector<std::string> ListItems(const std::vector<std::string>& lists);

// By base::NamePattern, by "=" and the whole name, or by PlaceOfFunction.
Match MatchFunctions(const Profile& profile, const std::vector<std::string>& items);

// By name, glob or tid. "main" is also the first thread of each process.
Match MatchThreads(const Profile& profile, const std::vector<std::string>& items);

// Rows of profile.threads, by their process's pid, or its program or title or a glob of those.
Match MatchProcesses(const Profile& profile, const std::vector<std::string>& items);

// By number, range, name or glob.
Match MatchPhases(const Profile& profile, const std::vector<std::string>& items);

// By name or glob.
Match MatchSections(const Profile& profile, const std::vector<std::string>& items);

// By name, path or glob. "libc" stands for "libc.so.6".
Match MatchModules(const Profile& profile, const std::vector<std::string>& items);

// Rows of profile.samples, by core number or range.
absl::StatusOr<Match> MatchCores(const Profile& profile, const std::vector<std::string>& items);

// Rows of profile.samples, by state or by a reason for waiting that the profile has.
absl::StatusOr<Match> MatchStates(const Profile& profile, const std::vector<std::string>& items);

// "3", "1-3" or "2-", with both ends included.
struct NumberRange {
  std::int64_t first = 0;
  std::int64_t last = 0;

  static std::optional<NumberRange> Parse(std::string_view text);
  bool Contains(std::int64_t number) const { return first <= number && number <= last; }
};

}  // namespace sampler
