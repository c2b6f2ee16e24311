#include <algorithm>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

Arguments Busy(const std::string& seconds) { return {TestProgram("cpu_kinds"), "plain", seconds}; }

TEST_CASE("Without settings, the library writes one well-named file and says nothing") {
  const Recording run(Busy("0.05"));
  CHECK(run.result.err.empty());
  CHECK(run.folder.Find("*") ==
        Arguments{run.folder / ("sampler.cpu_kinds." + std::to_string(run.result.pid) + ".json")});
  const Process process = run.profile().processes.at(0);
  CHECK(process.command == Busy("0.05"));
  CHECK(process.ended_by == "exit");
}

TEST_CASE("On a terminal it says where it wrote, unless it is to be quiet") {
  const Recording run(Busy("0.01"), {.terminal = true});
  CHECK_THAT(run.result.out, HasText("sampler: wrote " + run.file()));
  const Recording quiet(Busy("0.01"), {.env = {{"SAMPLER_QUIET", "1"}}, .terminal = true});
  CHECK_THAT(quiet.result.out, !HasText("sampler"));
}

TEST_CASE("A bad setting gets one line that names it, and the host runs on") {
  using Setting = std::pair<std::string, std::string>;
  const Setting setting =
      GENERATE(Setting{"SAMPLER_HZ", "fast"}, Setting{"SAMPLER_HZ", "0"},
               Setting{"SAMPLER_HZ", "99999999999999999999"}, Setting{"SAMPLER_SIGNAL", "KILL"},
               Setting{"SAMPLER_SIGNAL", "USR3"}, Setting{"SAMPLER_QUIET", "maybe"},
               Setting{"SAMPLER_MODE", "gpu"}, Setting{"SAMPLER_WAIT_HZ", "-5"},
               Setting{"SAMPLER_COUNTERS", "cylces"}, Setting{"SAMPLER_MEMORY", "1k"},
               Setting{"SAMPLER_START", "later"}, Setting{"SAMPLER_DELAY", "5 parsecs"},
               Setting{"SAMPLER_DURATION", "0"}, Setting{"SAMPLER_SNAPSHOT_EVERY", "1us"},
               Setting{"SAMPLER_OUTPUT", "%z.json"}, Setting{"SAMPLER_HZ", "1\n2\x1b[2J"},
               Setting{"SAMPLER_HERTZ", "100"});
  CAPTURE(setting.first, setting.second);
  const Recording run(Busy("0.03"), {.env = {setting}});
  CHECK(run.result.exit_code == 0);
  CHECK(std::count(run.result.err.begin(), run.result.err.end(), '\n') == 1);
  CHECK_THAT(run.result.err, HasText(setting.first) && !HasText("\x1b"));
  CHECK(CpuSeconds(run.profile()) > 0.03);
}

TEST_CASE("A misspelt setting gets a suggestion") {
  CHECK_THAT(Recording(Busy("0"), {.env = {{"SAMPLER_OUPUT", "x"}}}).result.err,
             HasText("did you mean SAMPLER_OUTPUT?"));
}

TEST_CASE("A path that can't be written gets one line, before the host's output") {
  const std::string path = GENERATE("/no/such/folder/profile.json", "/proc/profile.json");
  const Recording run(Busy("0.6"), {.env = {{"SAMPLER_OUTPUT", path}}, .terminal = true});
  CHECK(run.result.exit_code == 0);
  CHECK(run.result.out.starts_with("sampler: cannot write " + path + ": "));
  CHECK(std::count(run.result.out.begin(), run.result.out.end(), '\n') == 2);
}

TEST_CASE("Values are taken as people type them") {
  const Recording run(Busy("0.03"), {.env = {{"SAMPLER_HZ", " 100 Hz\r"},
                                             {"SAMPLER_MODE", "CPU "},
                                             {"SAMPLER_SIGNAL", " sigUsr1"},
                                             {"SAMPLER_QUIET", "Yes"},
                                             {"SAMPLER_MEMORY", "0.5 GiB"},
                                             {"SAMPLER_DURATION", "1m 30s"},
                                             {"SAMPLER_LABEL", " v1.2 "},
                                             {"SAMPLER_DELAY", ""},
                                             {"SAMPLER_OUTPUT", " %e-100%%.json\r"}}});
  CHECK(run.result.err.empty());
  const Process process = LoadProfile(run.folder / "cpu_kinds-100%.json").processes.at(0);
  CHECK(process.requested_hz == 100);
  CHECK(process.wait_hz == 0);
  CHECK(process.label == "v1.2");
}

}  // namespace
}  // namespace sampler::test
