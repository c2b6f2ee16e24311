// samples/ holds files as released versions wrote them. They are never regenerated: every later
// version must read all that is in them.
#include <nlohmann/json.hpp>

#include "analysis/profile/files.h"
#include "analysis/profile/write.h"
#include "support/catch.h"
#include "support/product.h"
#include "support/value_of.h"

namespace sampler::test {
namespace {

std::string SamplePath(const std::string& name) {
  return SourcePath("test/unit/profile/samples/" + name);
}

TEST_CASE("Every value of a version 1 file survives reading and writing") {
  const std::string path =
      SamplePath(GENERATE("v1_word_count.json", "v1_every_table.json", "v1_aarch64.json"));
  nlohmann::json original = nlohmann::json::parse(ValueOf(ReadFile(path))).flatten();
  original.erase("/generator");
  const nlohmann::json rewritten =
      nlohmann::json::parse(ProfileToJson(LoadProfile(path))).flatten();
  std::string lost;
  for (const auto& [place, value] : original.items()) {
    const std::string text = value.dump();
    const bool may_be_absent =
        text == "null" || text == "0" || text == "-1" || text == "false" || text == "\"\"";
    if (rewritten.contains(place) ? rewritten[place] != value : !may_be_absent) lost += place + " ";
  }
  CHECK(lost == "");
  CHECK(SchemaErrors(path) == "");
}

TEST_CASE("A recording by version 1 keeps its meaning") {
  const Profile profile = LoadProfile(SamplePath("v1_word_count.json"));
  Nanoseconds cpu_ns = 0;
  for (const Sample& sample : profile.samples) {
    if (sample.state == ThreadState::kRunning) cpu_ns += sample.duration_ns;
  }
  CHECK(cpu_ns == 334'184'599);
  CHECK(profile.samples.size() == 124);
  CHECK(profile.phases.at(1).last_number == 2);
  CHECK(profile.threads.at(1).name == "worker");
  CHECK(profile.threads.at(1).count == 1);
}

}  // namespace
}  // namespace sampler::test
