// Code that a runtime moves to other threads, or generates.
#include "support/inspect.h"
#include "workshop.h"

namespace sampler::test {
namespace {

TEST_CASE("OpenMP's workers count under the calls that started their region") {
  if (Lacks("Clang's OpenMP", "echo 'int main(){}' | clang -fopenmp -x c - -o /dev/null")) return;
  const std::string compiler = GENERATE("gcc -O2 -g", "g++ -O2", "clang -O2 -g", "clang -O0");
  CAPTURE(compiler);
  Workshop shop;
  shop.options.env = {{"OMP_WAIT_POLICY", "passive"}};
  shop.Shell(compiler + " -fopenmp -fno-optimize-sibling-calls regions.c -o program");
  const double load_pct = PrintedTruth(shop.Record("./program")).at("load");
  const std::string arguments = compiler.starts_with("g++") ? "(int)" : "";
  const Record hottest = shop.Show({"report"}).rows.at(0);
  CHECK(hottest.Text("name") == "solve" + arguments);
  CHECK(hottest.Number("self_pct") > 90);
  CHECK(shop.FocusPercent("main") > 90);
  CHECK(shop.FocusPercent("load") == Approx(load_pct).margin(8));
  CHECK(shop.FocusPercent("simulate") == Approx(100 - load_pct).margin(8));
  CHECK(!shop.Show({"report", "--inline"}).rows.at(0).Text("name").starts_with(".omp"));
  if (compiler.starts_with("gcc")) CHECK(shop.FocusPercent("solve._omp_fn.0") > 90);
}

// Among the stacks of `fib`, the share that starts at the root and has the words in that order.
double PercentWithPath(const Workshop& shop, const std::string& words) {
  const std::string sum =
      "/fib/ {all += $NF} /^_start;.*" + words + "/ {right += $NF} END {print 100 * right / all}";
  return std::stod(
      shop.Shell(SamplerPath() + " export --format folded profile.json | awk '" + sum + "'"));
}

TEST_CASE("With --jit, Python's functions and native ones are in one stack") {
  const Result python =
      Run({SourcePath("test/e2e/symbols/new_python")}, {.timeout = std::chrono::minutes(4)});
  if (python.exit_code != 0) return Skip("Needs Python 3.12 or later, or micromamba");
  const Workshop shop;
  shop.Record("--jit -- " + python.out.substr(0, python.out.find('\n')) + " sums.py");
  CHECK(shop.FocusPercent("Sums.fib") > 80);
  // A stripped Python has only the second of these native functions by name.
  CHECK(PercentWithPath(shop, "py::drive.*(sort|PyObject_CallOneArg).*py::Sums.fib") >= 99);
}

TEST_CASE("With --jit, Node's functions and native ones are in one stack") {
  if (Lacks("node")) return;
  const Workshop shop;
  shop.Record("--jit -- node sums.cjs");
  CHECK(shop.FocusPercent("fib") > 60);
  CHECK(PercentWithPath(shop, "drive.*fib") >= 99);
}

}  // namespace
}  // namespace sampler::test
