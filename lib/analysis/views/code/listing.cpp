#include "analysis/views/code/listing.h"

#include <absl/strings/str_format.h>

#include "analysis/render/sheet.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

constexpr double kHotPercent = 10;

std::string Margin(const std::string& self, const std::string& total, const std::string& cost,
                   std::string_view label) {
  return absl::StrFormat("%6s %6s %7s %7s  ", self, total, cost, std::string(label));
}

}  // namespace

Listing::Listing(const TextStyle& style, const Measure& measure, Weight whole, Weight listed)
    : style_(style), measure_(measure), whole_(whole), listed_(listed) {}

void Listing::Heading(std::string_view text) {
  if (!text_.empty()) text_ += "\n";
  text_ += style_.Paint(Ink::kBold, Margin("self", "total", "", "").append(text)) + "\n";
}

void Listing::Remark(std::string_view text) {
  text_ += Margin("", "", "", "") + style_.Paint(Ink::kCyan, text) + "\n";
}

void Listing::Entry(const SelfAndTotal& cost, std::string_view label, std::string_view text,
                    std::string_view remark) {
  const auto share = [&](Weight weight) {
    return weight == 0 ? "" : FormatPercent(Percent(weight, whole_));
  };
  const bool is_hot = Percent(cost.total, listed_) >= kHotPercent;
  std::string line = Margin(share(cost.self), share(cost.total),
                            cost.total == 0 ? "" : measure_.Text(cost.total), label);
  line.append(text).erase(line.find_last_not_of(' ') + 1);
  text_ += style_.Paint(is_hot ? Ink::kRed : Ink::kPlain, line);
  if (!remark.empty()) text_ += "  " + style_.Paint(Ink::kDim, remark);
  text_ += "\n";
}

void Listing::Gap() { Entry({}, "...", ""); }

}  // namespace sampler
