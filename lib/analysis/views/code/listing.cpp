#include "analysis/views/code/listing.h"

#include <absl/strings/str_format.h>

#include "analysis/render/sheet.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

constexpr double kHotPercent = 10;

std::string Margin(const std::string& self, const std::string& total, const std::string& time,
                   std::string_view label) {
  return absl::StrFormat("%6s %6s %7s %7s  ", self, total, time, std::string(label));
}

}  // namespace

Listing::Listing(const TextStyle& style, Nanoseconds whole_ns, Nanoseconds listed_ns)
    : style_(style), whole_ns_(whole_ns), listed_ns_(listed_ns) {}

void Listing::Heading(std::string_view text) {
  if (!text_.empty()) text_ += "\n";
  text_ += style_.Paint(Ink::kBold, Margin("self", "total", "", "").append(text)) + "\n";
}

void Listing::Remark(std::string_view text) {
  text_ += Margin("", "", "", "") + style_.Paint(Ink::kCyan, text) + "\n";
}

void Listing::Entry(const SelfAndTotal& time, std::string_view label, std::string_view text,
                    std::string_view remark) {
  const auto share = [&](Nanoseconds time_ns) {
    return time_ns == 0 ? "" : FormatPercent(Percent(time_ns, whole_ns_));
  };
  const bool is_hot = Percent(time.total_ns, listed_ns_) >= kHotPercent;
  std::string line = Margin(share(time.self_ns), share(time.total_ns),
                            time.total_ns == 0 ? "" : FormatDuration(time.total_ns), label);
  line.append(text).erase(line.find_last_not_of(' ') + 1);
  text_ += style_.Paint(is_hot ? Ink::kRed : Ink::kPlain, line);
  if (!remark.empty()) text_ += "  " + style_.Paint(Ink::kDim, remark);
  text_ += "\n";
}

void Listing::Gap() { Entry({}, "...", ""); }

}  // namespace sampler
