#include "analysis/render/style.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "analysis/render/names.h"

namespace sampler {
namespace {

std::string_view EnvironmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

TextStyle TextStyle::For(int descriptor) {
  TextStyle style;
  style.terminal = isatty(descriptor) == 1 && EnvironmentValue("TERM") != "dumb";
  style.colour = style.terminal && EnvironmentValue("NO_COLOR").empty();
  winsize window{};
  if (ioctl(descriptor, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) style.width = window.ws_col;
  return style;
}

std::string TextStyle::Paint(Ink ink, std::string_view text) const {
  // ANSI codes, in the order of Ink.
  constexpr std::array kCodes = {"0", "1", "2", "31", "32", "33", "36"};
  if (!colour || ink == Ink::kPlain || text.empty()) return std::string(text);
  return absl::StrCat("\x1b[", kCodes[static_cast<int>(ink)], "m", std::string(text), "\x1b[0m");
}

std::string TextStyle::Bar(double percent, std::size_t cells) const {
  constexpr std::array kEighths = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  constexpr std::int64_t kPerCell = 8;
  if (!terminal) return "";
  const double share = std::clamp(percent / 100, 0.0, 1.0);
  std::int64_t left = std::llround(share * static_cast<double>(cells * kPerCell));
  std::string bar;
  for (std::size_t cell = 0; cell < cells; ++cell, left -= kPerCell) {
    bar += left > 0 ? kEighths[std::min(left, kPerCell)] : " ";
  }
  return Paint(Ink::kCyan, bar);
}

std::string TextStyle::FunctionName(std::string_view name) const {
  return full_names ? Printable(name) : Printable(ShortName(name));
}

std::string TextStyle::CallPath(std::string_view path, std::size_t cells) const {
  if (full_names) return Printable(path);
  const std::string dropped = "...;";
  std::vector<std::string> frames = absl::StrSplit(std::string(path), ';');
  std::string text = FunctionName(frames.back());
  for (frames.pop_back(); !frames.empty(); frames.pop_back()) {
    const std::string longer = FunctionName(frames.back()) + ";" + text;
    const std::size_t reserve = frames.size() > 1 ? dropped.size() : 0;
    if (DisplayWidth(longer) + reserve > cells) return Elide(dropped + text, cells);
    text = longer;
  }
  return Elide(text, cells);
}

}  // namespace sampler
