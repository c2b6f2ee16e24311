// The blocks of the text report around its functions.
#pragma once

#include <string>

#include "analysis/profile/profile.h"
#include "analysis/render/style.h"
#include "analysis/views/run/function_rows.h"
#include "analysis/views/run/run_summary.h"

namespace sampler {

// The run, and the quality of its data.
std::string HeadingText(const Profile& profile, const RunSummary& run, const Measure& measure,
                        const TextStyle& style);

// What the critical path consists of, and its functions beside their CPU shares. Empty without one.
std::string PathText(const Profile& profile, const Measure& measure, std::size_t rows,
                     const TextStyle& style);

// The same for JSON and CSV. `rows` are those of the sheet.
void AddPathFigures(const Profile& profile, const std::vector<FunctionRow>& rows, Sheet& sheet);

// The longest waits by call path and reason. Empty if no wait matters.
std::string WaitsText(const Profile& profile, const TextStyle& style);

// Empty unless threads spin for a notable part of the CPU time.
std::string SpinningNote(const Profile& profile);

// A line for each thread or pool, with the idle ones folded into one.
std::string PoolsText(const Profile& profile, const TextStyle& style);

}  // namespace sampler
