// What counting and timing add to a call, beside `uftrace record -P`.
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/product.h"

namespace sampler::test {
namespace {

constexpr int kRuns = 5;
constexpr double kCallsInRun = 2'000'000;

double Alone() { return std::stod(Run({TestProgram("call_loop")}).out); }

double Probed(const std::string& setting) {
  const Recording run({TestProgram("call_loop")}, {.env = {{setting, "mix"}}});
  if (SamplerView({"calls", run.file()}).Find("name", "mix").Number("calls") != kCallsInRun) {
    throw std::runtime_error(setting + " gave a wrong count");
  }
  return std::stod(run.result.out);
}

double UnderUftrace() {
  const TempFolder folder;
  const Result result =
      Run({"uftrace", "record", "--no-libcall", "-P", "mix", TestProgram("call_loop")},
          {.folder = folder.path()});
  if (Run({"uftrace", "report"}, {.folder = folder.path()}).out.find(" mix") == std::string::npos) {
    throw std::runtime_error("uftrace recorded no call: " + result.err);
  }
  return std::stod(result.out);
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void Compare() {
  std::vector<double> counting;
  std::vector<double> timing;
  std::vector<double> uftrace;
  for (int run = 0; run < kRuns; ++run) {
    const double alone_ns = Alone();
    counting.push_back(Probed("SAMPLER_COUNT") - alone_ns);
    timing.push_back(Probed("SAMPLER_TIME") - alone_ns);
    uftrace.push_back(UnderUftrace() - alone_ns);
  }
  const auto print = [&](const char* name, const std::vector<double>& added_ns) {
    std::printf("%-18s adds %6.1f ns a call, %.2f of what uftrace adds\n", name, Median(added_ns),
                Median(added_ns) / Median(uftrace));
  };
  print("SAMPLER_COUNT", counting);
  print("SAMPLER_TIME", timing);
  print("uftrace record -P", uftrace);
}

}  // namespace
}  // namespace sampler::test

int main() { sampler::test::Compare(); }
