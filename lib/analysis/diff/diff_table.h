// A Diff for people and programs to read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "analysis/render/sheet.h"
#include "analysis/render/style.h"

namespace sampler {

// `diff` must outlive the sheet. `fail_above_percent` adds the gate's outcome.
Sheet DiffSheet(const Diff& diff, std::optional<double> fail_above_percent);

// For a pull request. `notes` stand below the sheet.
std::string DiffMarkdown(const Diff& diff, std::optional<double> fail_above_percent,
                         const std::vector<std::string>& notes, const TextStyle& style);

}  // namespace sampler
