// A folder outside the checkout, in which a user who is not root types commands.
#pragma once

#include <string>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {

class UserShell : public TempFolder {
 public:
  UserShell() { AsBuilder("cp -r \"$SOURCE/test/e2e/install/consumer\" ."); }

  // Requires success, and returns both outputs. Only the builder may be able to read the checkout.
  std::string AsBuilder(const std::string& script) const { return Type(script, false); }
  std::string AsUser(const std::string& script) const { return Type(script, true); }

 private:
  std::string Type(const std::string& script, bool unprivileged) const {
    const Result result =
        Run({"bash", "-ec", "exec 2>&1; " + script},
            {.folder = path(),
             .env = {{"SOURCE", SourcePath("")}, {"BUILD", SAMPLER_BUILD_FOLDER}, {"HOME", path()}},
             .timeout = std::chrono::minutes(3),
             .unprivileged = unprivileged});
    INFO(script << "\n" << result.out);
    REQUIRE(result.exit_code == 0);
    return result.out;
  }
};

}  // namespace sampler::test
