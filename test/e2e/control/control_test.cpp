#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <optional>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

std::string PhaseFile(const std::string& exit_file, int number) {
  return exit_file.substr(0, exit_file.rfind(".json")) + ".phase" + std::to_string(number) +
         ".json";
}

void CheckHoldsOnly(const Profile& profile, const std::string& function) {
  INFO(function + "\n" + Outline(profile));
  CHECK(CpuSecondsUnder(profile, function) > 0.2);
  for (const std::string other : {"first", "second", "third"}) {
    if (other != function) CHECK(CpuSecondsUnder(profile, other) < 0.02 * CpuSeconds(profile));
  }
}

// A profiled program that stops at each "wait:" step until the test lets it go on.
class Stepper {
 public:
  explicit Stepper(Arguments steps, RunOptions options = {}) {
    options.folder = folder.path();
    const std::string program = TestProgram("obedient");
    steps.insert(steps.begin(), options.unprivileged ? ForAnyUser(program) : program);
    child_.emplace(steps, Preloaded(options));
    pid = std::to_string(child_->pid());
  }

  void Reach(const std::string& point) { child_->WaitForOutput("at " + point); }
  void Pass(const std::string& point) const { folder.Write(point, ""); }

  Result Ctl(Arguments request, const RunOptions& options = {}) const {
    request.insert(request.begin(), {"ctl", pid});
    return Sampler(request, options);
  }

  Profile Finish() {
    REQUIRE(child_->Wait().exit_code == 0);
    return LoadProfile(folder / ("sampler.obedient." + pid + ".json"));
  }

  TempFolder folder;
  std::string pid;

 private:
  std::optional<Child> child_;
};

TEST_CASE("Each snapshot signal writes its phase, with no gap or overlap") {
  const std::string signal = GENERATE("USR2", "USR1");
  const Recording run({TestProgram("obedient"), "first", signal, "second", signal, "third", signal},
                      {.env = {{"SAMPLER_SIGNAL", signal == "USR2" ? "" : signal}}});
  const Profile whole = run.profile();
  REQUIRE(run.files().size() == 4);
  REQUIRE(whole.phases.size() == 4);
  int number = 0;
  for (const std::string function : {"first", "second", "third"}) {
    const Profile phase = LoadProfile(PhaseFile(run.file(), ++number));
    CheckHoldsOnly(phase, function);
    CHECK(phase.phases.at(0).start_ns == whole.phases[number - 1].start_ns);
    CHECK(phase.phases.at(0).end_ns == whole.phases[number].start_ns);
    CHECK(CpuSeconds(phase) ==
          SamplerView({"report", run.file(), "--phase", std::to_string(number)})
              .summary.Number("cpu_s"));
  }
  CHECK(SchemaErrors(PhaseFile(run.file(), 2)).empty());
}

TEST_CASE("A burst of 1,000 snapshots loses no time, even at the memory cap") {
  const std::string memory = GENERATE("64M", "8M");
  const Recording run({TestProgram("obedient"), "burst"}, {.env = {{"SAMPLER_MEMORY", memory}}});
  const std::string exit_file =
      run.folder / ("sampler.obedient." + std::to_string(run.result.pid) + ".json");
  double snapshots_s = 0;
  for (int number = 1; number <= 1000; ++number)
    snapshots_s += CpuSeconds(LoadProfile(PhaseFile(exit_file, number)));
  const double true_s = PrintedTruth(run.result.out).at("cpu");
  CHECK(snapshots_s == Approx(true_s).epsilon(0.01));
  CHECK(CpuSeconds(LoadProfile(exit_file)) == Approx(true_s).epsilon(0.01));
  CHECK(run.result.peak_memory_kib < 32 * 1024);
}

TEST_CASE("A toggle signal pauses and resumes, and paused time is in no total") {
  const Recording run({TestProgram("obedient"), "first", "USR1", "second", "USR1", "third"},
                      {.env = {{"SAMPLER_START", "paused"}, {"SAMPLER_TOGGLE_SIGNAL", "usr1"}}});
  const Profile profile = run.profile();
  CheckHoldsOnly(profile, "second");
  CHECK(CpuSeconds(profile) == Approx(0.25).margin(0.02));
  const auto wall_s = static_cast<double>(profile.phases.at(0).wall_ns) / 1e9;
  CHECK(SecondsWhere(profile, [](const SampleView&) { return true; }) ==
        Approx(wall_s).margin(0.02));
}

TEST_CASE("A delay and a duration choose a stretch of the run") {
  const Profile profile =
      Recording({TestProgram("obedient"), "clock"},
                {.env = {{"SAMPLER_DELAY", "450ms"}, {"SAMPLER_DURATION", "0.25s"}}})
          .profile();
  INFO(Outline(profile));
  const double all_s = SecondsWhere(profile, [](const SampleView&) { return true; });
  CHECK(all_s == Approx(0.25).margin(0.05));
  CHECK(CpuSecondsUnder(profile, "second") > 0.7 * CpuSeconds(profile));
}

TEST_CASE("A delay runs on through exec") {
  const Recording run({"sh", "-c", "sleep 1.6; exec " + TestProgram("obedient") + " clock"},
                      {.env = {{"SAMPLER_DELAY", "1.5s"}}});
  CHECK(CpuSecondsUnder(run.profile(), "first") > 0);
}

TEST_CASE("ctl says at once that a process is stopped") {
  Stepper program({"wait:a"});
  program.Reach("a");
  kill(std::stoi(program.pid), SIGSTOP);
  REQUIRE(Eventually([&] {
    return Run({"grep", "stopped", "/proc/" + program.pid + "/status"}).exit_code == 0;
  }));
  CHECK_THAT(program.Ctl({"status"}).err, HasText("is stopped"));
}

TEST_CASE("Snapshots come at an interval") {
  const Recording run({TestProgram("obedient"), "clock"},
                      {.env = {{"SAMPLER_SNAPSHOT_EVERY", "0.5s"}}});
  CHECK(run.files().size() == 3);
  CHECK(static_cast<double>(run.profile().phases.at(1).wall_ns) / 1e9 == Approx(0.5).margin(0.1));
}

TEST_CASE("ctl splits a run into phases, and prints each finished file") {
  Stepper program({"first", "wait:a", "second", "wait:b", "third", "wait:c"},
                  {.unprivileged = true});
  for (const auto& [point, function] : {std::pair{"a", "first"}, {"b", "second"}, {"c", "third"}}) {
    program.Reach(point);
    const Result result =
        program.Ctl({"snapshot", std::string("the ") + function}, {.unprivileged = true});
    REQUIRE(result.err.empty());
    const Profile phase = LoadProfile(result.out.substr(0, result.out.find('\n')));
    CheckHoldsOnly(phase, function);
    CHECK(phase.phases.at(0).name == std::string("the ") + function);
    program.Pass(point);
  }
  CHECK(program.Finish().phases.size() == 4);
}

TEST_CASE("ctl resets, pauses, resumes, names phases and lists") {
  Stepper program({"first", "wait:a", "second", "wait:b", "third", "wait:c"});
  program.Reach("a");
  CHECK(program.Ctl({"reset"}).exit_code == 0);
  CHECK_THAT(program.Ctl({"PAUSE"}).out, HasText("paused"));
  CHECK(SamplerView({"ctl"}).Find("pid", program.pid).Text("program") == "obedient");
  program.Pass("a");
  program.Reach("b");
  CHECK(program.Ctl({"phase", "last"}).exit_code == 0);
  CHECK(program.Ctl({"resume"}).exit_code == 0);
  CHECK(SamplerView({"ctl", program.pid, "status"}).rows.at(0).Text("phase_name") == "last");
  program.Pass("b");
  program.Pass("c");
  const Profile profile = program.Finish();
  CheckHoldsOnly(profile, "third");
  CHECK(profile.phases.back().name == "last");
}

TEST_CASE("ctl works on a deadlocked program") {
  const TempFolder folder;
  Child program({TestProgram("lock_holders"), "deadlock", "forever"},
                Preloaded({.folder = folder.path()}));
  CHECK(Eventually([&] {
    const std::string path = Sampler({"ctl", std::to_string(program.pid()), "snapshot"}).out;
    return LoadProfile(path.substr(0, path.find('\n'))).deadlocks.size() == 1;
  }));
}

TEST_CASE("ctl names what is wrong with a request") {
  CHECK_THAT(Sampler({"ctl", std::to_string(getpid())}).err, HasText("is not being profiled"));
  CHECK_THAT(Sampler({"ctl", std::to_string(getpid()), "phase"}).err, HasText("needs a NAME"));
  CHECK(Sampler({"ctl", "-3"}).exit_code == 2);
}

TEST_CASE("Another user is turned away") {
  if (geteuid() != 0) {
    return Skip("Needs root, to be two users");
  }
  Stepper program({"wait:a"});
  program.Reach("a");
  const Result result = program.Ctl({"pause"}, {.unprivileged = true});
  CHECK(result.exit_code == 2);
  CHECK_THAT(result.err, HasText("own user"));
  CHECK_THAT(program.Ctl({"status"}).out, HasText("recording"));
}

int ConnectToControlSocket(const std::string& pid) {
  std::ifstream table("/proc/net/unix");
  std::string word;
  while (table >> word && !word.starts_with("@sampler." + pid + ".")) {
  }
  sockaddr_un address{.sun_family = AF_UNIX};
  word.copy(address.sun_path + 1, word.size(), 1);
  const int client = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  REQUIRE(connect(client, reinterpret_cast<sockaddr*>(&address),
                  offsetof(sockaddr_un, sun_path) + word.size()) == 0);
  return client;
}

TEST_CASE("Silent and garbled clients hold up neither sampling nor other clients") {
  Stepper program({"wait:a", "first", "wait:b"});
  program.Reach("a");
  REQUIRE(program.Ctl({"status"}).exit_code == 0);
  std::vector<int> clients;
  for (const std::string& request :
       {std::string(), std::string("snap"), std::string(5000, '\xff'), std::string("\0\n", 2)}) {
    for (int copy = 0; copy < 5; ++copy) {
      clients.push_back(ConnectToControlSocket(program.pid));
      send(clients.back(), request.data(), request.size(), MSG_NOSIGNAL);
    }
  }
  program.Pass("a");
  program.Reach("b");
  CHECK(SamplerView({"ctl", program.pid}).rows.at(0).Number("snapshots") == 0);
  program.Pass("b");
  CheckHoldsOnly(program.Finish(), "first");
  for (const int client : clients) close(client);
}

}  // namespace
}  // namespace sampler::test
