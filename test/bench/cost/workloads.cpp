#include "workloads.h"

#include <sched.h>

#include <chrono>
#include <filesystem>

#include "base/units.h"
#include "support/benchmark.h"
#include "support/product.h"

namespace sampler::test {
namespace {

using Measure = decltype(Workload::measure);

constexpr const char* kSqliteScript =
    "create table t as with recursive n(i) as (select 1 union all select i + 1 from n limit 400000)"
    " select i, printf('%x', i * 2654435761 % 1000003) as key from n;"
    "create index by_key on t(key);"
    "select count(*) from t a join t b using (key);";

constexpr const char* kPythonScript =
    "import json, re, zlib\n"
    "for i in range(100): zlib.compress(re.sub('1+', 'x', "
    "json.dumps(list(range(20000)))).encode())";

// On one core, whatever a profiler's other threads do is taken from the host too.
Arguments OnOneCore(const Arguments& command) {
  static const std::string core = std::to_string(sched_getcpu());
  return Peer{.prefix = {"taskset", "-c", core}}.Around(command);
}

double SecondsFor(const Arguments& command, const std::string& folder) {
  const auto start = std::chrono::steady_clock::now();
  MustRun(command, {.folder = folder});
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// For a program that prints its own figure, here in multiples of `unit`.
Measure Printed(const Arguments& command, double unit = 1) {
  return [=](const Peer& peer, const std::string& folder) {
    return std::stod(MustRun(OnOneCore(peer.Around(command)), {.folder = folder}).out) / unit;
  };
}

Measure Timed(const Arguments& command) {
  return [=](const Peer& peer, const std::string& folder) {
    return SecondsFor(peer.Around(command), folder);
  };
}

double StartAndExit(const Peer& peer, const std::string& folder) {
  const Peer spawner{.prefix = {TestProgram("cost_loops"), "spawn"}};
  return Printed(spawner.Around(peer.Around({"/bin/true"})), base::kNsPerMs)(Plain(), folder);
}

double ServeRedis(const Peer& peer, const std::string& folder) {
  const std::string socket = folder + "/redis.socket";
  Child server(peer.Around({"redis-server", "--port", "0", "--unixsocket", socket, "--save", ""}),
               {.folder = folder});
  if (!Eventually([&] { return std::filesystem::exists(socket); })) {
    throw std::runtime_error("redis-server did not start");
  }
  const double seconds =
      SecondsFor({"redis-benchmark", "-s", socket, "-q", "-n", "100000", "-t", "set,get"}, folder);
  Run({"redis-cli", "-s", socket, "shutdown"});
  server.Wait();
  return seconds;
}

}  // namespace

std::vector<Workload> SmallJobs() {
  const std::string stolen = TestProgram("stolen");
  const std::string loops = TestProgram("cost_loops");
  const std::vector<Peer> preloaded = {SamplerWithWaits(), Gperftools()};
  const std::vector<Peer> with_floor = {SamplerWithWaits(), Gperftools(), EmptyHandler()};
  const std::vector<Peer> sampling = {SamplerWithWaits(), Gperftools(), PerfWithDwarf()};
  return {
      {"busy",
       "Time taken from a busy thread, 64 frames deep",
       "%",
       {SamplerCpuOnly(), SamplerWithWaits(), Gperftools(), PerfWithDwarf(), EmptyHandler()},
       Printed({stolen})},
      {"idle", "The same beside 1,000 idle threads", "%", preloaded, Printed({stolen, "1000"})},
      {"true",
       "Start and exit of true, profile written",
       "ms",
       {SamplerWithWaits(), Gperftools(), LeastStart()},
       StartAndExit},
      {"thread", "Creating and joining a thread", "us", sampling,
       Printed({loops, "thread"}, base::kNsPerUs)},
      {"fork", "fork and exec of true", "ms", sampling,
       Printed({loops, "spawn", "/bin/true"}, base::kNsPerMs)},
      {"getc", "getc in a single thread", "ns", with_floor, Printed({loops, "getc"})},
      {"malloc", "malloc and free of 2 KiB", "ns", with_floor, Printed({loops, "malloc"})},
      {"shared_ptr", "Copying a shared_ptr", "ns", with_floor, Printed({loops, "shared_ptr"})},
  };
}

std::vector<Workload> RealPrograms() {
  const std::vector<Peer> sampling = {SamplerWithWaits(), Gperftools(), PerfWithDwarf()};
  const std::vector<Peer> all = {SamplerCpuOnly(), SamplerWithWaits(), Gperftools(),
                                 PerfWithDwarf(), Uftrace()};
  return {
      {"sqlite3", "sqlite3 builds, indexes and joins a table", "s", all,
       Timed({"sqlite3", ":memory:", kSqliteScript})},
      {"xz", "xz -T2 compresses python3", "s", sampling,
       Timed({"xz", "-T2", "-3", "--block-size=512KiB", "--stdout", "/usr/bin/python3"})},
      {"redis", "redis-server answers 200,000 requests", "s", sampling, ServeRedis},
      {"python3", "python3 encodes, matches and compresses text", "s", sampling,
       Timed({"/usr/bin/python3", "-c", kPythonScript})},
  };
}

}  // namespace sampler::test
