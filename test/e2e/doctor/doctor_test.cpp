#include <filesystem>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

struct Diagnosis {
  // `command` ends with the path of `sampler`.
  explicit Diagnosis(Arguments command, RunOptions options = {}) {
    command.insert(command.end(), {"doctor", "--format", "json"});
    result = Run(command, std::move(options));
    UNSCOPED_INFO(result.out << result.err);
    view = ParseView(result.out);
  }

  std::string ResultOf(const std::string& check) const {
    return view.Find("check", check).Text("result");
  }
  bool Says(const std::string& check, const std::string& words) const {
    const Record& row = view.Find("check", check);
    return row.Text("detail").find(words) != std::string::npos && !row.Text("advice").empty();
  }

  Result result;
  View view;
};

TEST_CASE("A stripped copy passes, whatever the user's settings, and leaves nothing behind") {
  const TempFolder copy;
  const TempFolder scratch;
  REQUIRE(Run({"strip", "-o", copy / "sampler", SamplerPath()}).exit_code == 0);
  std::filesystem::copy(LibraryPath(), copy.path());
  const Diagnosis doctor(
      {copy / "sampler"},
      {.folder = scratch.path(), .env = {{"SAMPLER_START", "paused"}, {"TMPDIR", scratch.path()}}});
  INFO(doctor.result.out);
  CHECK(doctor.result.exit_code == 0);
  for (const char* check : {"library", "totals", "shares", "stacks", "names", "system calls",
                            "waits", "locks", "signals", "probes", "control"}) {
    CHECK(doctor.ResultOf(check) == "ok");
  }
  CHECK(doctor.view.summary.Text("glibc").starts_with("2."));
  CHECK(scratch.Find("*").empty());
}

TEST_CASE("Without the library it fails, and says where it looked") {
  const TempFolder copy;
  std::filesystem::copy(SamplerPath(), copy.path());
  const Result result = Run({copy / "sampler", "doctor"});
  INFO(result.out);
  CHECK(result.exit_code == 1);
  CHECK(result.out.find("FAILED   library") != std::string::npos);
  CHECK(result.out.find(copy / "libsampler.so") != std::string::npos);
}

TEST_CASE("Without /proc it fails, and says so") {
  const auto without_proc = [](const std::string& program) -> Arguments {
    return {"unshare", "-rm",  "sh", "-c", R"(mount -t tmpfs none /proc && exec "$@")",
            "-",       program};
  };
  if (Run(without_proc("true")).exit_code != 0) return Skip("Needs user namespaces");
  const Diagnosis doctor(without_proc(SamplerPath()));
  CHECK(doctor.result.exit_code == 1);
  CHECK(doctor.Says("library", "/proc"));
}

TEST_CASE("Without timers there are no samples, and the checks of them fail") {
  const Diagnosis doctor({TestProgram("hardened"), "deny-timers", SamplerPath()});
  INFO(doctor.result.out);
  CHECK(doctor.result.exit_code == 1);
  CHECK(doctor.ResultOf("library") == "ok");
  for (const char* check : {"shares", "stacks", "names", "system calls", "signals"}) {
    CHECK(doctor.ResultOf(check) == "FAILED");
  }
  CHECK(doctor.view.summary.Text("notes").find("[unsampled]") != std::string::npos);
}

TEST_CASE("Filters that take only extras away leave the essentials working") {
  const std::string hardened = TestProgram("hardened");
  const Diagnosis doctor(
      {hardened, "kill-perf", hardened, "deny-sockets", hardened, "mdwe-filter", SamplerPath()});
  INFO(doctor.result.out);
  CHECK(doctor.result.exit_code == 0);
  CHECK(doctor.view.summary.Text("seccomp") == "on");
  for (const char* check : {"probes", "high rates", "counters", "control"}) {
    CHECK(doctor.ResultOf(check) == "limited");
  }
  CHECK(doctor.Says("probes", "executable memory"));
}

}  // namespace
}  // namespace sampler::test
