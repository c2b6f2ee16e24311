// How text output looks. Colour and bars are for terminals only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sampler {

enum class Ink : std::uint8_t { kPlain, kBold, kDim, kRed, kGreen, kYellow, kCyan };

struct TextStyle {
  static constexpr std::size_t kDefaultWidth = 120;

  bool terminal = false;
  bool colour = false;
  bool full_names = false;
  std::size_t width = kDefaultWidth;
  std::optional<std::size_t> top;  // --top

  // The style for output to this descriptor. Respects NO_COLOR and TERM=dumb.
  static TextStyle For(int descriptor);

  std::string Paint(Ink ink, std::string_view text) const;

  // A bar `cells` wide for a value of 0 to 100; empty unless on a terminal.
  std::string Bar(double percent, std::size_t cells) const;

  // A function's name, made printable and, unless full_names, short.
  std::string FunctionName(std::string_view name) const;

  // Likewise for "main;a;b", which also loses outer frames until it fits in `cells`.
  std::string CallPath(std::string_view path, std::size_t cells) const;
};

}  // namespace sampler
