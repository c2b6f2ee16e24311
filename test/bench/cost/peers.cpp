#include "peers.h"

#include "support/product.h"

namespace sampler::test {

Arguments Peer::Around(const Arguments& command) const {
  Arguments whole = prefix;
  whole.insert(whole.end(), command.begin(), command.end());
  return whole;
}

Peer Plain() { return {"plain", {"env"}}; }

Peer SamplerWithWaits() { return {"sampler", {"env", "LD_PRELOAD=" + LibraryPath()}}; }

Peer SamplerCpuOnly() { return {"sampler cpu", SamplerWithWaits().Around({"SAMPLER_MODE=cpu"})}; }

Peer Gperftools() {
  return {
      "gperftools",
      {"env", "LD_PRELOAD=libprofiler.so.0", "CPUPROFILE=cpu.prof", "CPUPROFILE_FREQUENCY=250"}};
}

Peer PerfWithDwarf() {
  return {"perf dwarf",
          {"perf", "record", "--quiet", "--no-buildid", "--no-bpf-event", "-e", "cpu-clock:u", "-F",
           "250", "--call-graph", "dwarf", "--"}};
}

Peer EmptyHandler() {
  return {"bare signal", {"env", "LD_PRELOAD=" + TestProgram("empty_handler.so")}};
}

Peer LeastStart() {
  return {"least start", {"env", "LD_PRELOAD=" + TestProgram("least_start.so")}};
}

Peer Uftrace() {
  return {"uftrace", {"uftrace", "record", "--force", "--no-libcall", "--no-event", "-P", "."}};
}

}  // namespace sampler::test
