// Joins the page's HTML, styles, modules and data into one file that needs nothing else.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/profile/status.h"

namespace sampler {

// What the page's readEmbedded(id) returns.
struct PageData {
  std::string_view id;
  std::string_view json;
};

// The data is compressed and written in base64, so no name in it can end an element.
absl::StatusOr<std::string> BuildPage(const std::vector<PageData>& data);

}  // namespace sampler
