// Writes a Table in each output format.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "analysis/view/style.h"
#include "analysis/view/table.h"

namespace sampler {

// The table's notes, then its text.
std::string RenderText(const Table& table, const TextStyle& style);

// {"summary": {...}, "rows": [...]}, with all rows unless `top` is given.
std::string RenderJson(const Table& table, std::optional<std::size_t> top = std::nullopt);

// The columns' keys, then the rows.
std::string RenderCsv(const Table& table, std::optional<std::size_t> top = std::nullopt);

}  // namespace sampler
