#include "base/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <span>

#include "base/units.h"

namespace sampler::base {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kNumberCharacters = "0123456789.";

// Far above any real setting, and far enough below 2^63 that sums can't overflow.
constexpr double kLargestQuantity = 1e18;

struct Unit {
  std::string_view name;
  std::int64_t scale;
};

constexpr std::int64_t kNsPerMinute = 60 * kNsPerSecond;
constexpr std::int64_t kNsPerHour = 60 * kNsPerMinute;
constexpr auto kTimeUnits = std::to_array<Unit>({
    {"us", kNsPerUs},
    {"ms", kNsPerMs},
    {"s", kNsPerSecond},
    {"sec", kNsPerSecond},
    {"m", kNsPerMinute},
    {"min", kNsPerMinute},
    {"h", kNsPerHour},
});
constexpr auto kSizeUnits = std::to_array<Unit>({
    {"k", kKiB},
    {"kb", kKiB},
    {"kib", kKiB},
    {"m", kMiB},
    {"mb", kMiB},
    {"mib", kMiB},
    {"g", kGiB},
    {"gb", kGiB},
    {"gib", kGiB},
});

std::string_view TakePrefix(std::string_view& text, std::size_t length) {
  const std::string_view prefix = text.substr(0, length);
  text.remove_prefix(prefix.size());
  return prefix;
}

// Takes a decimal number and its unit off the front of `text`.
std::optional<std::int64_t> TakeQuantity(std::string_view& text, std::span<const Unit> units,
                                         std::int64_t scale_without_unit) {
  std::string_view number = TakePrefix(text, text.find_first_not_of(kNumberCharacters));
  const std::string_view unit_name = Trim(TakePrefix(text, text.find_first_of(kNumberCharacters)));
  const auto unit = std::find_if(units.begin(), units.end(),
                                 [&](const Unit& known) { return known.name == unit_name; });
  if (unit == units.end() && (!unit_name.empty() || !text.empty())) return std::nullopt;
  if (number.find_first_of(kDigits) == std::string_view::npos) return std::nullopt;

  // By hand, since from_chars for doubles brings the host's locale machinery with it.
  constexpr int kBase = 10;
  double value = 0;
  double divisor = 1;
  for (const char digit : TakePrefix(number, number.find('.'))) value = value * kBase + digit - '0';
  TakePrefix(number, 1);
  for (const char digit : number) {
    if (digit == '.') return std::nullopt;
    value = value * kBase + digit - '0';
    divisor *= kBase;
  }
  const std::int64_t scale = unit == units.end() ? scale_without_unit : unit->scale;
  value = value * static_cast<double>(scale) / divisor;
  if (!(value < kLargestQuantity)) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

std::optional<int> ParseRealTimeSignal(std::string_view name) {
  const std::string_view base = TakePrefix(name, std::string_view("rtmin").size());
  if (base != "rtmin" && base != "rtmax") return std::nullopt;
  const std::optional<std::int64_t> offset = name.empty() ? 0 : ParseInteger(name);
  if (!offset || *offset <= -NSIG || *offset >= NSIG) return std::nullopt;
  const int signal = (base == "rtmin" ? SIGRTMIN : SIGRTMAX) + static_cast<int>(*offset);
  if (signal < SIGRTMIN || signal > SIGRTMAX) return std::nullopt;
  return signal;
}

// glibc has sigabbrev_np only from 2.32 on. Empty for a real-time signal.
std::string_view AbbreviationOf(int signal) {
  static constexpr std::string_view kByNumber[] = {
      "",     "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1",
      "SEGV", "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN",
      "TTOU", "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "POLL", "PWR",  "SYS"};
  static_assert(std::size(kByNumber) == SIGSYS + 1);
  return signal >= 0 && signal <= SIGSYS ? kByNumber[signal] : "";
}

}  // namespace

std::string_view Trim(std::string_view text) {
  TakePrefix(text, text.find_first_not_of(kSpaces));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string> SplitList(std::string_view text) {
  std::vector<std::string> items;
  while (!text.empty()) {
    const std::string_view item = Trim(TakePrefix(text, text.find(',')));
    TakePrefix(text, 1);
    if (!item.empty()) items.emplace_back(item);
  }
  return items;
}

std::optional<std::int64_t> ParseInteger(std::string_view text) {
  text = Trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::optional<bool> ParseSwitch(std::string_view text) {
  const std::string word = Lowercase(Trim(text));
  if (word == "1" || word == "true" || word == "yes" || word == "on") return true;
  if (word == "0" || word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::optional<std::int64_t> ParseDurationNs(std::string_view text) {
  const std::string lower = Lowercase(Trim(text));
  std::string_view rest = lower;
  std::int64_t total = 0;
  do {
    const std::optional<std::int64_t> part = TakeQuantity(rest, kTimeUnits, kNsPerSecond);
    if (!part || static_cast<double>(total + *part) > kLargestQuantity) return std::nullopt;
    total += *part;
  } while (!rest.empty());
  return total;
}

std::optional<std::int64_t> ParseSizeBytes(std::string_view text) {
  if (const std::optional<std::int64_t> bytes = ParseInteger(text); bytes >= kMiB) return bytes;
  const std::string lower = Lowercase(Trim(text));
  std::string_view rest = lower;
  const std::optional<std::int64_t> size = TakeQuantity(rest, kSizeUnits, kMiB);
  return rest.empty() ? size : std::nullopt;
}

std::optional<int> ParseSignal(std::string_view text) {
  if (const std::optional<std::int64_t> number = ParseInteger(text)) {
    if (*number < 1 || *number > SIGRTMAX) return std::nullopt;
    return static_cast<int>(*number);
  }
  const std::string lower = Lowercase(Trim(text));
  std::string_view name = lower;
  if (name.starts_with("sig")) name.remove_prefix(std::string_view("sig").size());
  for (int signal = 1; signal < SIGRTMIN; ++signal) {
    const std::string_view abbreviation = AbbreviationOf(signal);
    if (!abbreviation.empty() && Lowercase(abbreviation) == name) return signal;
  }
  return ParseRealTimeSignal(name);
}

std::string SignalName(int signal) {
  const std::string_view abbreviation = AbbreviationOf(signal);
  if (abbreviation.empty()) return "signal " + std::to_string(signal);
  return std::string("SIG").append(abbreviation);
}

}  // namespace sampler::base
