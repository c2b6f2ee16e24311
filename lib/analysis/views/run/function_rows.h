// The functions of the report, with their times and calls.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/measure/measure.h"
#include "analysis/views/run/system_shares.h"

namespace sampler {

struct FunctionRow {
  std::string_view name;
  std::string_view module;
  Index function = kNone;  // None for a probe without samples.
  Weight self = 0;
  Weight total = 0;
  Weight self_error = 0;              // If the measure knows its error.
  std::optional<std::int64_t> calls;  // Known for probed functions only.
  SystemShares system;

  // Worth a line among the callers: most of its time is in callees, and no other line says so.
  bool is_notable_caller = false;
};

// Each function that has weight or counted calls, by self and then by total.
std::vector<FunctionRow> FunctionRows(const Profile& profile, const Measure& measure);

}  // namespace sampler
