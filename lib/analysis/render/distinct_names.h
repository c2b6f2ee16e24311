// Shortens the names of one column, and keeps the part that tells each from the others.
#pragma once

#include <string>
#include <vector>

namespace sampler {

// ShortName of each. Those that would then be equal get what differs: "Cache<>::Find [Key]".
std::vector<std::string> ShortNames(const std::vector<std::string>& names);

// Elide of each. Those that would then be equal are cut elsewhere: "load_...orders...".
std::vector<std::string> ElideAll(const std::vector<std::string>& printable, std::size_t cells);

}  // namespace sampler
