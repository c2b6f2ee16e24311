// Names come from the profiled program, so they may hold anything.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "analysis/profile/json_text.h"

namespace sampler {

// Writes control characters and invalid UTF-8 as \xNN, so that a terminal shows them as text.
std::string Printable(std::string_view text);

// Drops a C++ name's return type, template arguments, parameters and clone suffix:
// "void ns::Cache<int>::Find(Key const&) const" becomes "ns::Cache<>::Find".
std::string ShortName(std::string_view name);

// The terminal cells that printable text takes.
std::size_t DisplayWidth(std::string_view printable);

// Cuts the middle out of printable text that is wider than `cells`.
std::string Elide(std::string_view printable, std::size_t cells);

// A text cell of a CSV file: quoted where needed, and never taken for a formula by a spreadsheet.
std::string CsvCell(std::string_view text);

}  // namespace sampler
