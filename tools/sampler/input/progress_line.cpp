#include "input/progress_line.h"

#include <unistd.h>

#include <cstdio>
#include <string>

#include "analysis/render/names.h"
#include "analysis/render/style.h"

namespace sampler {

void ProgressLine::Show(std::string_view status) {
  constexpr std::chrono::milliseconds kQuietStart(400);
  constexpr std::chrono::milliseconds kUpdateInterval(100);
  const auto now = std::chrono::steady_clock::now();
  if (!next_update_) next_update_ = now + kQuietStart;
  if (now < *next_update_) return;
  next_update_ = now + kUpdateInterval;

  const TextStyle style = TextStyle::For(STDERR_FILENO);
  if (!style.terminal) return;
  Erase();
  const std::string line = Elide("sampler: " + Printable(status), style.width - 1);
  std::fputs(line.c_str(), stderr);
  shown_cells_ = DisplayWidth(line);
}

void ProgressLine::Erase() {
  if (shown_cells_ > 0) std::fprintf(stderr, "\r%s\r", std::string(shown_cells_, ' ').c_str());
  shown_cells_ = 0;
}

}  // namespace sampler
