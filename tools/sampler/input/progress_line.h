// A line on stderr that is rewritten in place. It shows on a terminal only, and only once the work
// has proved long.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string_view>

namespace sampler {

class ProgressLine {
 public:
  // Cheap enough to call for every step. The first call starts the clock.
  void Show(std::string_view status);
  void Erase();

 private:
  std::optional<std::chrono::steady_clock::time_point> next_update_;
  std::size_t shown_cells_ = 0;
};

}  // namespace sampler
