// Finds the profiles that one run wrote.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sampler {

// The files, where an absolute SAMPLER_OUTPUT of `output` puts them, that carry the run's `token`.
// The first is the whole profile of the first process.
std::vector<std::string> FindRunFiles(const std::string& output, const std::string& token,
                                      std::filesystem::file_time_type start);

}  // namespace sampler
