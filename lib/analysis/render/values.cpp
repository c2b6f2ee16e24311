#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <array>
#include <cmath>

#include "analysis/render/names.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

// 1.23, 12.3, 123, 1234. The bounds are where rounding carries into the next digit.
std::string ThreeDigits(double number) {
  constexpr double kTen = 9.995;
  constexpr double kHundred = 99.95;
  const double size = std::abs(number);
  if (size < kTen) return absl::StrFormat("%.2f", number);
  return absl::StrFormat("%.*f", size < kHundred ? 1 : 0, number);
}

std::string FormatNumberAs(double number, Kind kind) {
  switch (kind) {
    case Kind::kSeconds:
      return FormatSeconds(number);
    case Kind::kPercent:
      return FormatPercent(number);
    case Kind::kBytes:
      return FormatBytes(std::llround(number));
    case Kind::kCount:
      return FormatCount(std::llround(number));
    default:
      return ThreeDigits(number);
  }
}

}  // namespace

std::string FormatSeconds(double seconds) {
  constexpr double kRoundsToOne = 0.9995;
  constexpr double kStep = 1000;
  if (seconds == 0) return "0";
  for (const char* unit : {"s", "ms", "us"}) {
    if (std::abs(seconds) >= kRoundsToOne) return ThreeDigits(seconds) + unit;
    seconds *= kStep;
  }
  return absl::StrFormat("%.0fns", seconds);
}

std::string FormatDuration(Nanoseconds ns) { return FormatSeconds(Seconds(ns)); }

std::string FormatPercent(double percent) { return absl::StrFormat("%.1f%%", percent); }

std::string FormatCount(std::int64_t count) {
  constexpr std::ptrdiff_t kGroup = 3;
  std::string text = std::to_string(count);
  const std::ptrdiff_t first_digit = count < 0 ? 1 : 0;
  for (std::ptrdiff_t at = std::ssize(text) - kGroup; at > first_digit; at -= kGroup) {
    text.insert(at, ",");
  }
  return text;
}

std::string FormatBytes(std::int64_t bytes) {
  if (bytes < base::kKiB) return absl::StrCat(bytes, " B");
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB"};
  double size = static_cast<double>(bytes) / base::kKiB;
  std::size_t unit = 0;
  for (; size >= base::kKiB && unit + 1 < kUnits.size(); ++unit) size /= base::kKiB;
  return absl::StrFormat("%.1f %s", size, kUnits[unit]);
}

std::string FormatValue(const Value& value, Kind kind) {
  if (const auto* text = std::get_if<std::string>(&value)) return Printable(*text);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  if (const auto* number = std::get_if<double>(&value)) return FormatNumberAs(*number, kind);
  const auto* integer = std::get_if<std::int64_t>(&value);
  if (integer == nullptr) return "";
  if (kind == Kind::kCount || kind == Kind::kNumber) return FormatCount(*integer);
  if (kind == Kind::kId || kind == Kind::kText) return std::to_string(*integer);
  return FormatNumberAs(static_cast<double>(*integer), kind);
}

std::string Plural(std::int64_t count, std::string_view noun) {
  const char* ending =
      noun.ends_with('s') || noun.ends_with("ch") || noun.ends_with('x') ? "es" : "s";
  return absl::StrCat(FormatCount(count), " ", std::string(noun), count == 1 ? "" : ending);
}

}  // namespace sampler
