// `sampler record` takes a window of a running tree, and leaves it as it was.
#include <csignal>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

std::string StateOf(const std::string& pid) {
  return SamplerView({"ctl", pid, "status"}).rows.at(0).Text("state");
}

struct Service {
  explicit Service(const std::string& start)
      : master({TestProgram("service")},
               Preloaded({.folder = home.path(), .env = {{"SAMPLER_START", start}}})),
        pid(std::to_string(master.pid())),
        worker(Printed("worker")) {
    StateOf(worker);  // Until it listens.
  }

  std::string Printed(const std::string& name) const {
    return std::to_string(static_cast<int>(PrintedTruth(master.WaitForOutput(name)).at(name)));
  }
  Arguments Record(const std::string& length) const {
    return {SamplerPath(), "record", pid, "--for", length, "-o", here / "window.json"};
  }
  void AwaitWindow() const {
    REQUIRE(
        Eventually([&] { return StateOf(pid) == "recording" && StateOf(worker) == "recording"; }));
  }
  View Report() const { return SamplerView({"report", here / "window.json"}); }

  TempFolder home;
  TempFolder here;
  Child master;
  std::string pid;
  std::string worker;
};

TEST_CASE("A window holds just its own time, of the whole tree, paused or not") {
  const std::string start = GENERATE("paused", "running");
  const Service service(start);
  service.master.Signal(SIGUSR1);
  service.Printed("lasting");
  for (int window = 0; window < 2; ++window) {
    const Result result = Run(service.Record("0.7s"));
    CHECK_THAT(result.out, HasText("serve") && HasText("3 processes") && !HasText("_job"));
    CHECK(service.Report().summary.Number("wall_s") == Approx(0.7).margin(0.1));
    CHECK(StateOf(service.worker) == (start == "paused" ? "paused" : "recording"));
  }
  CHECK(SchemaErrors(service.here / "window.json").empty());
  CHECK(service.home.Find("*.phase*").empty());
}

TEST_CASE("Those born in the window are in it, and Ctrl-C leaves all paused") {
  const Service service("paused");
  Child recorder(service.Record("1m"));
  service.AwaitWindow();
  CHECK_THAT(Run(service.Record("1s")).err, HasText("another `sampler record`"));
  service.master.Signal(SIGUSR1);
  const std::string lasting = service.Printed("lasting");
  CHECK(StateOf(lasting) == "recording");
  recorder.Signal(SIGINT);
  CHECK(recorder.Wait().exit_code == 0);
  for (const char* job : {"forked_job", "new_program_job"}) {
    CHECK(service.Report().Find("name", job).Number("total_s") == Approx(0.08).margin(0.02));
  }
  for (const std::string& pid : {service.pid, service.worker, lasting})
    CHECK(StateOf(pid) == "paused");
}

TEST_CASE("A recorder that is killed leaves all as the service wants it") {
  const Service service("paused");
  Child recorder(service.Record("1m"));
  service.AwaitWindow();
  Sampler({"ctl", service.worker, "resume"});
  recorder.Signal(SIGKILL);
  CHECK(Eventually([&] { return StateOf(service.pid) == "paused"; }));
  CHECK(StateOf(service.worker) == "recording");
}

TEST_CASE("A process that is killed in the window is missed aloud") {
  const Service service("paused");
  Child recorder(service.Record("1m"));
  service.AwaitWindow();
  kill(std::stoi(service.worker), SIGKILL);
  recorder.Signal(SIGINT);
  CHECK_THAT(recorder.Wait().out, HasText("lacks 1 of its processes"));
}

TEST_CASE("Only descendants are recorded, with progress on a terminal") {
  const Service service("paused");
  Child recorder({SamplerPath(), "record", service.worker, "--for", "1m"},
                 {.folder = service.here.path(), .terminal = true});
  recorder.WaitForOutput("recording 1 process");
  service.master.Signal(SIGUSR1);
  const std::string lasting = service.Printed("lasting");
  CHECK(Eventually([&] { return StateOf(lasting) == "paused"; }));
  recorder.Signal(SIGINT);
  CHECK_THAT(recorder.Wait().out, HasText("serve") && !HasText("_job"));
  CHECK(service.here.Find("sampler.service.*.window1.json").size() == 1);
}

TEST_CASE("It reaches into a container's namespaces") {
  const bool unprivileged = GENERATE(false, true);
  const Arguments container = {"unshare",      "--map-root-user", "--pid", "--fork",
                               "--kill-child", "--mount-proc",    "--net"};
  const auto inside = [&](const Arguments& command) {
    Arguments whole = container;
    whole.insert(whole.end(), command.begin(), command.end());
    return whole;
  };
  if (Run(inside({"true"}), {.unprivileged = unprivileged}).exit_code != 0) {
    return Skip("This user can't make namespaces");
  }
  const TempFolder folder;
  const RunOptions options{.folder = folder.path(), .unprivileged = unprivileged};
  const Child service(
      inside({"env", "LD_PRELOAD=" + ForAnyUser(LibraryPath()), "SAMPLER_START=paused",
              "SAMPLER_OUTPUT=/dev/null", ForAnyUser(TestProgram("service"))}),
      options);
  service.WaitForOutput("worker");
  const Result result =
      Sampler({"record", std::to_string(service.pid()), "--for", "0.7s"}, options);
  CHECK_THAT(result.out + result.err, HasText("serve") && HasText("2 processes"));
}

TEST_CASE("What can't be recorded is explained") {
  const Child plain({"sleep", "30"});
  const std::string pid = std::to_string(plain.pid());
  const TempFolder folder;
  const std::map<Arguments, std::string> messages = {
      {{"record", pid}, "Environment=LD_PRELOAD=/"},
      {{"record", pid, "--for", "soon"}, "--for takes a time"},
      {{"record", pid, "-o", "missing/p.json"}, "No such file"},
      {{"record", pid, "-o", "."}, "name of a file"},
      {{"record", "2000000000"}, "there is no process"}};
  for (const auto& [arguments, message] : messages) {
    const Result result = Sampler(arguments, {.folder = folder.path()});
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.err, HasText(message));
  }
}

}  // namespace
}  // namespace sampler::test
