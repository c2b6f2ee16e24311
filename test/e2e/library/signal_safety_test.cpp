// Follows the library's machine code from every function marked SAMPLER_SIGNAL_SAFE.
#include <map>
#include <set>
#include <sstream>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

struct CallGraph {
  std::set<std::string> marked;
  std::map<std::string, std::set<std::string>> callees;
};

// Of either CPU.
bool IsBranch(const std::string& line) {
  return std::ranges::any_of(
      std::array{"\tcall", "\tj", "\tb\t", "\tbl\t", "\tb.", "\tcb", "\ttb"},
      [&](const char* name) { return line.find(name) != std::string::npos; });
}

CallGraph ReadCallGraph() {
  std::istringstream lines(Run({"objdump", "-d", "--no-show-raw-insn", LibraryPath()}).out);
  CallGraph graph;
  bool in_marked_section = false;
  std::string function;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("Disassembly of section"))
      in_marked_section = line.ends_with(" sampler_signal_safe:");
    const std::size_t open = line.find('<');
    if (open == std::string::npos) continue;
    const std::string name = line.substr(open + 1, line.find_first_of("+>", open) - open - 1);
    if (line.ends_with(">:")) {
      function = name;
      if (in_marked_section) graph.marked.insert(function);
    } else if (IsBranch(line)) {
      graph.callees[function].insert(name);
    }
  }
  return graph;
}

// POSIX vouches for these, but for those that only read: sched_getcpu reads the thread's own
// memory, __errno_location computes an address, and getpagesize reads what the loader kept.
const std::set<std::string> kSafeImports = {
    "memchr",           "memcmp",           "bcmp",       "memcpy", "memmove",       "memset",
    "strlen",           "strnlen",          "strcmp",     "abort",  "clock_gettime", "sched_getcpu",
    "__errno_location", "__stack_chk_fail", "getpagesize"};

// The first runs once, at load. The others end the process, on a bug of ours.
bool IsNeverReachedInAHandler(const std::string& function) {
  return function.find("FindRealFunction") != std::string::npos ||
         function.find("__throw_") != std::string::npos ||
         function.find("terminate") != std::string::npos;
}

// Each as the chain of calls that leads to it.
std::vector<std::string> UnsafeCallsFrom(const std::set<std::string>& roots, CallGraph& graph) {
  std::map<std::string, std::string> chains;
  std::vector<std::string> pending(roots.begin(), roots.end());
  for (const std::string& root : roots) chains[root] = root;
  std::vector<std::string> unsafe;
  while (!pending.empty()) {
    const std::string function = pending.back();
    pending.pop_back();
    const std::size_t at_sign = function.find('@');
    const bool uses_heap = function.find("HeapAllocate") != std::string::npos ||
                           function.find("HeapFree") != std::string::npos;
    if (uses_heap ||
        (at_sign != std::string::npos && !kSafeImports.contains(function.substr(0, at_sign)))) {
      unsafe.push_back(chains[function]);
    }
    if (uses_heap || at_sign != std::string::npos || IsNeverReachedInAHandler(function)) continue;
    for (const std::string& callee : graph.callees[function]) {
      if (chains.emplace(callee, chains[function] + " -> " + callee).second)
        pending.push_back(callee);
    }
  }
  return unsafe;
}

std::set<std::string> FunctionsNamed(const std::string& part, const CallGraph& graph) {
  std::set<std::string> found;
  for (const auto& [function, callees] : graph.callees) {
    if (function.find(part) != std::string::npos && !function.ends_with(".cold"))
      found.insert(function);
  }
  return found;
}

TEST_CASE("What a signal handler may call reaches neither the heap nor an unsafe function") {
  CallGraph graph = ReadCallGraph();
  for (const std::string entry :
       {"DispatchSignal", "TakeSample", "FinishBeforeDeath", "OnControlSignal"}) {
    CAPTURE(entry);
    const std::set<std::string> functions = FunctionsNamed(entry, graph);
    REQUIRE(!functions.empty());
    CHECK(graph.marked.contains(*functions.begin()));
  }
  CHECK(UnsafeCallsFrom(graph.marked, graph) == std::vector<std::string>{});

  // The same search does find fault with code that is not safe.
  CHECK(!UnsafeCallsFrom(FunctionsNamed("StartProfiling", graph), graph).empty());
}

}  // namespace
}  // namespace sampler::test
