// Source lines or instructions in their own order, with self and total time in the margin.
#pragma once

#include <string>
#include <string_view>

#include "analysis/measure/measure.h"
#include "analysis/render/style.h"

namespace sampler {

class Listing {
 public:
  // Shares are of `whole`. An entry stands out if it takes much of `listed`.
  Listing(const TextStyle& style, const Measure& measure, Weight whole, Weight listed);

  // All text must be printable already.
  void Heading(std::string_view text);
  void Remark(std::string_view text);
  void Entry(const SelfAndTotal& cost, std::string_view label, std::string_view text,
             std::string_view remark = {});
  void Gap();

  const std::string& text() const { return text_; }

 private:
  const TextStyle& style_;
  const Measure& measure_;
  Weight whole_;
  Weight listed_;
  std::string text_;
};

}  // namespace sampler
