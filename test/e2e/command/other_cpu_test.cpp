// Profiles of the same example from both CPUs, of which at least one is not this machine's.
#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

std::string FromX86() { return SourcePath("test/unit/profile/samples/v1_word_count.json"); }
std::string FromAarch64() { return SourcePath("test/unit/profile/samples/v1_aarch64.json"); }

// Each build has a row of its own.
double SecondsInCountWords(const std::string& file) {
  double seconds = 0;
  for (const Record& row : SamplerView({"report", file}).rows) {
    if (row.Text("name").starts_with("CountWords(")) seconds += row.Number("total_s");
  }
  return seconds;
}

TEST_CASE("Profiles from both CPUs are read, merged and compared") {
  const double x86_s = SecondsInCountWords(FromX86());
  const double aarch64_s = SecondsInCountWords(FromAarch64());
  REQUIRE(x86_s > 0);
  REQUIRE(aarch64_s > 0);

  const TempFolder folder;
  REQUIRE(Sampler({"merge", FromX86(), FromAarch64(), "-o", folder / "both.json"}).exit_code == 0);
  CHECK(SecondsInCountWords(folder / "both.json") == Approx(x86_s + aarch64_s));

  const View diff = SamplerView({"diff", "--total", FromX86(), FromAarch64()});
  const Record& work = diff.Find("name", "Work()");
  CHECK(work.Number("old_s") >= Approx(x86_s));
  CHECK(work.Number("new_s") >= Approx(aarch64_s));
}

}  // namespace
}  // namespace sampler::test
