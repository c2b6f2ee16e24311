// Types in the commands of a part of the manual, as its reader would.
#pragma once

#include <string>

#include "support/product.h"

namespace sampler::test {

// A folder like the checkout's top, in which the lines that start with "$ " have been run.
class TypedPage : public TempFolder {
 public:
  // From the line `heading` to the next heading of its rank. Throws if a command fails.
  TypedPage(const std::string& page, const std::string& heading);

  // Both streams of all the commands.
  const std::string& output() const { return output_; }

  // A view of the newest run, or of the files that the arguments name.
  View Show(const Arguments& arguments) const;

 private:
  std::string output_;
};

}  // namespace sampler::test
