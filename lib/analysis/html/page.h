// Joins the page's HTML, styles, modules and data into one file that needs nothing else.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/profile/status.h"

namespace sampler {

// What page/data/embedded.js reads: JSON, or a column of a table, whose id is "TABLE.COLUMN".
struct PageData {
  std::string id;
  std::string bytes;
  std::size_t bytes_per_number = 0;  // Of a column.
};

// The data is compressed and written in base64, so no name in it can end an element.
absl::StatusOr<std::string> BuildPage(const std::vector<PageData>& data);

}  // namespace sampler
