// What `sampler --help` prints.
#pragma once

#include <map>
#include <string>

namespace sampler {

// `summaries` has a line for each command, by its name.
std::string Overview(std::map<std::string, std::string> summaries);

}  // namespace sampler
