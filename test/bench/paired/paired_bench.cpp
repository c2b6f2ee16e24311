// What the library adds to real programs, to within a fraction of a percent.
//
//   paired_bench [ROUNDS [JOB...]]
//
// A machine's speed swings by far more than that from one run to the next. So a plain run and a
// profiled one go at once, on one core, where they take turns every few milliseconds and share each
// swing. The figure is the ratio of their CPU times, which include the collector and the writing.
// It errs high, since the two also push each other out of the caches.
#include <sched.h>

#include <cmath>
#include <csignal>
#include <filesystem>
#include <memory>

#include "support/benchmark.h"
#include "support/product.h"

namespace sampler::test {
namespace {

constexpr int kDefaultRounds = 20;

struct Job {
  std::string name;
  Arguments command;
  Arguments client;         // For a server, which listens on the file `socket`.
  bool is_control = false;  // Neither run is profiled, so the true figure is 0.
};

constexpr const char* kSqliteScript =
    "create table t as with recursive n(i) as (select 1 union all select i + 1 from n limit 900000)"
    " select i, printf('%x', i * 2654435761 % 1000003) as key from n;"
    "create index by_key on t(key);"
    "select count(*) from t a join t b using (key);";

constexpr const char* kNginxConfiguration = R"(daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path spool; proxy_temp_path spool; fastcgi_temp_path spool;
  uwsgi_temp_path spool; scgi_temp_path spool;
  gzip on;
  gzip_types *;
  server { listen unix:socket; root /usr/share/common-licenses; }
})";

std::vector<Job> Jobs() {
  return {{"control", {"sqlite3", ":memory:", kSqliteScript}, {}, true},
          {"sqlite3", {"sqlite3", ":memory:", kSqliteScript}},
          {"xz",
           {"sh", "-c", "exec xz -T2 -3 --block-size=512KiB --stdout /usr/bin/python3 >/dev/null"}},
          {"malloc", {TestProgram("malloc_churn")}},
          {"redis",
           {"redis-server", "--port", "0", "--unixsocket", "socket", "--save", ""},
           {"redis-benchmark", "-s", "socket", "-q", "-P", "32", "-n", "800000", "-t", "set,get"}},
          {"nginx",
           {"/usr/sbin/nginx", "-p", ".", "-e", "stderr", "-c", "nginx.conf"},
           {"sh", "-c",
            "exec curl -s --unix-socket socket -H 'Accept-Encoding: gzip' "
            "'http://localhost/GPL-3?[1-1500]' >/dev/null"}}};
}

class Side {
 public:
  Side(const Job& job, bool is_profiled) : job_(job) {
    folder_.Write("nginx.conf", kNginxConfiguration);
    // Each run lasts twice as long as it would alone, so this gives it as many looks.
    const RunOptions options{.folder = folder_.path(), .env = {{"SAMPLER_WAIT_HZ", "50"}}};
    program_ = std::make_unique<Child>(
        job.command, is_profiled && !job.is_control ? Preloaded(options) : options);
  }

  void AwaitServer() const {
    const auto listens = [&] { return std::filesystem::exists(folder_ / "socket"); };
    if (!job_.client.empty() && !Eventually(listens))
      throw std::runtime_error(job_.name + " did not start");
  }

  void StartClient() {
    if (!job_.client.empty())
      client_ = std::make_unique<Child>(job_.client, RunOptions{.folder = folder_.path()});
  }

  double CpuSecondsAtEnd() {
    if (client_ != nullptr && client_->Wait().exit_code != 0)
      throw std::runtime_error("a client failed");
    if (client_ != nullptr) program_->Signal(SIGTERM);
    const Result result = program_->Wait();
    if (result.exit_code != 0) throw std::runtime_error(job_.name + " failed: " + result.err);
    return result.cpu_s;
  }

 private:
  const Job& job_;
  TempFolder folder_;
  std::unique_ptr<Child> program_;
  std::unique_ptr<Child> client_;
};

void Measure(const Job& job, int rounds) {
  double sum = 0;
  double sum_of_squares = 0;
  double plain_s = 0;
  for (int round = 0; round < rounds; ++round) {
    const bool first_is_profiled = round % 2 == 0;
    Side first(job, first_is_profiled);
    Side second(job, !first_is_profiled);
    for (const Side* side : {&first, &second}) side->AwaitServer();
    for (Side* side : {&first, &second}) side->StartClient();
    const double first_s = first.CpuSecondsAtEnd();
    const double second_s = second.CpuSecondsAtEnd();
    const double added_pct =
        100 * ((first_is_profiled ? first_s / second_s : second_s / first_s) - 1);
    sum += added_pct;
    sum_of_squares += added_pct * added_pct;
    plain_s += first_is_profiled ? second_s : first_s;
  }
  constexpr double kStandardErrorsFor95Pct = 2.1;  // At about 20 rounds.
  const double mean = sum / rounds;
  const double variance = (sum_of_squares - sum * mean) / (rounds - 1);
  std::printf("%-8s %.2f s of CPU time, %+.2f%% ± %.2f\n", job.name.c_str(), plain_s / rounds, mean,
              kStandardErrorsFor95Pct * std::sqrt(variance / rounds));
  std::fflush(stdout);
}

void RunBenchmark(const Arguments& arguments) {
  const int rounds = arguments.empty() ? kDefaultRounds : std::stoi(arguments[0]);
  if (rounds < 2) throw std::runtime_error("there must be at least two rounds");
  cpu_set_t one_core{};
  CPU_SET(sched_getcpu(), &one_core);
  sched_setaffinity(0, sizeof one_core, &one_core);
  for (const Job& job : Jobs()) {
    if (arguments.size() < 2 || std::ranges::count(arguments, job.name) > 0) Measure(job, rounds);
  }
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) {
  return sampler::test::BenchmarkMain(argc, argv, sampler::test::RunBenchmark);
}
