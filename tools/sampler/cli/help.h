// A command's --help. The man page and the completion are made from it, and CLI11's own layout
// changes between its versions.
#pragma once

#include <string>

#include "cli/flags.h"

namespace sampler {

std::string HelpOf(const CLI::App& command);

}  // namespace sampler
