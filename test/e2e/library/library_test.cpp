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
  // Parts of libc that were files of their own before glibc 2.34, and one that holds the stack
  // guard.
  for (const char* part :
       {"[librt.so.1]", "[libpthread.so.0]", "[libdl.so.2]", "[ld-linux-aarch64.so.1]"})
    std::erase(needed, part);
  CHECK(needed == std::vector<std::string>{"[libc.so.6]"});
}

TEST_CASE("The library exports its list and nothing else") {
  std::set<std::string> listed;
  for (const std::string file : {"exports.txt", "exports_" SAMPLER_CPU ".txt"}) {
    std::ifstream list(SourcePath("test/e2e/library/" + file));
    for (std::string name; list >> name;) listed.insert(name);
  }
  CHECK(listed.contains("pthread_create"));
  std::set<std::string> exported = DynamicSymbols("--defined-only");
  std::erase_if(exported, [](const std::string& name) { return name.starts_with("GLIBC_"); });
  CHECK(exported == listed);
}

TEST_CASE("Each system call that the library makes by itself is held against a host's filter") {
  std::ifstream list(SourcePath("lib/runtime/sys/own_calls.h"));
  const std::string listed(std::istreambuf_iterator<char>(list), {});
  // Made only after the host has made the same, or for probes, which a user asks for, or where
  // there can be no filter.
  const std::set<std::string> repeated = {"SYS_capset",   "SYS_execveat",       "SYS_mlock2",
                                          "SYS_mlockall", "SYS_mprotect",       "SYS_munlock",
                                          "SYS_setns",    "SYS_get_robust_list"};
  std::istringstream calls(
      Run({"grep", "-rhoP", R"(\bSyscall(With)?\(\KSYS_\w+)", SourcePath("lib/runtime")}).out);
  int count = 0;
  for (std::string call; calls >> call; ++count) {
    CAPTURE(call);
    CHECK((repeated.contains(call) || listed.find("{" + call + "}") != std::string::npos ||
           listed.find("{" + call + ",") != std::string::npos));
  }
  CHECK(count > 50);
}

TEST_CASE("What a forked child zeroes starts as zeroes, and is small") {
  const TempFolder folder;
  Run({"objcopy", "-O", "binary", "-j", "sampler_per_process", LibraryPath(), folder / "state"});
  std::ifstream file(folder / "state");
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  CHECK(!bytes.empty());
  CHECK(bytes.size() <= 4096);
  CHECK(bytes.find_first_not_of('\0') == std::string::npos);
}

TEST_CASE("The library doesn't claim to work under a shadow stack") {
  // The loader then leaves it off: we enter the host's handlers by a jump.
  const Result notes = Run({"readelf", "--notes", LibraryPath()});
  CHECK(notes.exit_code == 0);
  CHECK(notes.out.find("SHSTK") == std::string::npos);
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
