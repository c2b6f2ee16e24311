// Writes a Sheet in each output format.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "analysis/render/sheet.h"
#include "analysis/render/style.h"

namespace sampler {

// The sheet's notes, then its text.
std::string RenderText(const Sheet& sheet, const TextStyle& style);

// {"summary": {...}, "rows": [...]}, with all rows unless `top` is given.
std::string RenderJson(const Sheet& sheet, std::optional<std::size_t> top = std::nullopt);

// The columns' keys, then the rows.
std::string RenderCsv(const Sheet& sheet, std::optional<std::size_t> top = std::nullopt);

}  // namespace sampler
