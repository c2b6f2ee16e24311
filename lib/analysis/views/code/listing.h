// Source lines or instructions in their own order, with self and total time in the margin.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "analysis/profile/stacks.h"
#include "analysis/render/style.h"

namespace sampler {

class Listing {
 public:
  // Shares are of `whole_ns`. An entry stands out if it takes much of `listed_ns`.
  Listing(const TextStyle& style, Nanoseconds whole_ns, Nanoseconds listed_ns);

  // All text must be printable already.
  void Heading(std::string_view text);
  void Remark(std::string_view text);
  void Entry(const SelfAndTotal& time, std::string_view label, std::string_view text,
             std::string_view remark = {});
  void Gap();

  const std::string& text() const { return text_; }

 private:
  const TextStyle& style_;
  Nanoseconds whole_ns_;
  Nanoseconds listed_ns_;
  std::string text_;
};

}  // namespace sampler
