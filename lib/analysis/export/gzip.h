#pragma once

#include <string>
#include <string_view>

#include "analysis/profile/status.h"

namespace sampler::exporting {

absl::StatusOr<std::string> Gzip(std::string_view bytes);

}  // namespace sampler::exporting
