#pragma once

#include <map>
#include <string>
#include <string_view>

namespace sampler::runtime {

// What limits the data, for the profile's reader. The first text given for a code stays.
class Notes {
 public:
  void Add(std::string_view code, std::string_view text) {
    if (!texts_.contains(code)) texts_.emplace(code, text);
  }

  const auto& by_code() const { return texts_; }

 private:
  std::map<std::string, std::string, std::less<>> texts_;
};

}  // namespace sampler::runtime
