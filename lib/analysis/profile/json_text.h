// Single JSON values, for code that writes JSON without building a document.
#pragma once

#include <string>
#include <string_view>

namespace sampler {

// With its quotes. Invalid UTF-8 becomes U+FFFD.
std::string JsonString(std::string_view text);

// The shortest text that reads back as the same number; null if it is not finite.
std::string JsonNumber(double number);

}  // namespace sampler
