#include <fstream>
#include <set>
#include <sstream>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

std::set<std::string> DynamicSymbols(const std::string& kind) {
  std::istringstream lines(
      Run({"nm", "-D", "-j", "--without-symbol-versions", kind, LibraryPath()}).out);
  std::set<std::string> names;
  for (std::string name; lines >> name;) names.insert(name);
  return names;
}

TEST_CASE("The library needs libc alone") {
  std::istringstream lines(Run({"readelf", "-d", LibraryPath()}).out);
  std::vector<std::string> needed;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("(NEEDED)") != std::string::npos) needed.push_back(line.substr(line.find('[')));
  }
  CHECK(needed == std::vector<std::string>{"[libc.so.6]"});
}

TEST_CASE("The library exports its list and nothing else") {
  std::ifstream script(SourcePath("lib/runtime/exports.map"));
  std::set<std::string> listed;
  for (std::string word; script >> word;) {
    if (word.ends_with(';') && word != "*;" && word != "};")
      listed.insert(word.substr(0, word.size() - 1));
  }
  CHECK(listed.contains("pthread_create"));
  CHECK(DynamicSymbols("--defined-only") == listed);
}

TEST_CASE("The library takes no memory, files or unwinder from the host") {
  const std::set<std::string> imports = DynamicSymbols("--undefined-only");
  CHECK(imports.contains("memcpy"));
  for (const std::string name :
       {"malloc", "calloc", "realloc", "free", "aligned_alloc", "posix_memalign", "strdup", "qsort",
        "fopen", "open", "opendir", "localeconv", "strerror", "backtrace", "_Unwind_Backtrace",
        "_Unwind_Resume", "__tls_get_addr"}) {
    CAPTURE(name);
    CHECK(!imports.contains(name));
  }
}

TEST_CASE("A single-threaded host stays so, and its heap is left alone") {
  const Recording run({TestProgram("lone_thread")});
  CHECK(PrintedTruth(run.result.out).at("single_threaded") == 1);
  CHECK(PrintedTruth(run.result.out).at("heap_growth") == 0);
  CHECK(CpuSecondsUnder(run.profile(), "main") > 0.05);
}

TEST_CASE("The handler fits its stack with room to spare") {
  const std::map<std::string, double> stack =
      PrintedTruth(Recording({TestProgram("stack_gauge")}).result.out);
  CHECK(stack.at("used") > 1000);
  CHECK(stack.at("used") < stack.at("size") / 2);
}

}  // namespace
}  // namespace sampler::test
