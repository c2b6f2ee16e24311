// The functions of the report, with their times and calls.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/profile/clock.h"
#include "analysis/profile/profile.h"

namespace sampler {

struct FunctionRow {
  std::string_view name;
  std::string_view module;
  Nanoseconds self_ns = 0;
  Nanoseconds total_ns = 0;
  std::optional<std::int64_t> calls;  // Known for probed functions only.

  // Worth a line among the callers: most of its time is in callees, and no other line says so.
  bool is_notable_caller = false;
};

// Each function that has time on the clock or counted calls, by self time and then total time.
std::vector<FunctionRow> FunctionRows(const Profile& profile, Clock clock);

}  // namespace sampler
