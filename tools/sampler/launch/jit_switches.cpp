#include "launch/jit_switches.h"

#include <cstdlib>

namespace sampler {

Environment JitSwitches() {
  Environment switches = {
      {"NODE_OPTIONS", "--perf-basic-prof --interpreted-frames-native-stack"},
      // The first keeps a JVM running that is too old for the third.
      {"JAVA_TOOL_OPTIONS",
       "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit "
       "-XX:+PreserveFramePointer"}};
  for (auto& [variable, options] : switches) {
    if (const char* own = std::getenv(variable.c_str())) absl::StrAppend(&options, " ", own);
  }
  switches["PYTHONPERFSUPPORT"] = "1";
  return switches;
}

}  // namespace sampler
