// However the host ends, and whatever the disk does, its profile is kept and it doesn't notice.
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

namespace fs = std::filesystem;

constexpr int kExitCode = 3;

Arguments Ending(const std::string& way) { return {TestProgram("endings"), way}; }

Arguments InShell(const std::string& script, const std::string& way) {
  return {"sh", "-c", script, "sh", TestProgram("endings"), way};
}

RunOptions WritingTo(const TempFolder& folder, const std::string& output) {
  return Preloaded({.folder = folder.path(), .env = {{"SAMPLER_OUTPUT", output}}});
}

void CheckAllWorkIsIn(const Profile& profile, const Result& result) {
  CHECK(CpuSeconds(profile) >= PrintedTruth(result.out).at("work") * 0.98);
  CHECK(CpuSecondsUnder(profile, "work") > 0);
}

void CheckOneComplaint(const Result& result, const std::string& cause) {
  CHECK(result.exit_code == kExitCode);
  CHECK(std::count(result.err.begin(), result.err.end(), '\n') == 1);
  CHECK_THAT(result.err, HasText("sampler: cannot write ") && HasText(cause));
}

TEST_CASE("The whole profile is written, and the host ends as it does alone") {
  using Way = std::pair<std::string, int>;
  const Way way = GENERATE(Way{"return", 0}, Way{"exit", 0}, Way{"_exit", 0}, Way{"quick_exit", 0},
                           Way{"exec", 0}, Way{"abort", SIGABRT}, Way{"null", SIGSEGV},
                           Way{"overflow", SIGSEGV}, Way{"malloc", SIGSEGV}, Way{"free", SIGABRT},
                           Way{"pipe", SIGPIPE});
  const bool in_thread = GENERATE(false, true);
  CAPTURE(way.first, in_thread);
  Arguments command = Ending(way.first);
  if (in_thread) command.emplace_back("thread");
  const Result alone = Run(command);
  REQUIRE(alone.signal == way.second);

  const Recording run(command);
  CHECK(run.result.signal == alone.signal);
  CHECK(run.result.exit_code == alone.exit_code);
  CHECK(run.result.err == alone.err);
  const Profile profile = LoadProfile(run.folder.Find("sampler.endings.*").at(0));
  CheckAllWorkIsIn(profile, run.result);
  CHECK(profile.processes[0].signal == way.second);
  const std::string by_call = way.first == "exec" ? "exec" : "exit";
  CHECK(profile.processes[0].ended_by == (way.second != 0 ? "signal" : by_call));
}

TEST_CASE("A signal from outside leaves the whole profile, and still kills") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGABRT, SIGSEGV, SIGQUIT, SIGALRM);
  CAPTURE(signal);
  const TempFolder folder;
  Child child(Ending("pause"), WritingTo(folder, "profile.json"));
  child.WaitForOutput("work");
  child.Signal(signal);
  const Result result = child.Wait();
  CHECK(result.signal == signal);
  const Profile profile = LoadProfile(folder / "profile.json");
  CheckAllWorkIsIn(profile, result);
  CHECK(profile.processes[0].signal == signal);
}

TEST_CASE("After SIGKILL a recent checkpoint remains, marked incomplete") {
  const TempFolder folder;
  Child child(Ending("endless"), WritingTo(folder, "profile.json"));
  REQUIRE(Eventually([&] { return PrintedTruth(child.WaitForOutput("work")).at("work") > 3.3; }));
  child.Signal(SIGKILL);
  const Result result = child.Wait();
  const View report = SamplerView({"report", folder / "profile.json"});
  CHECK(report.summary.Text("incomplete") == "true");
  CHECK(report.summary.Number("cpu_s") > result.cpu_s - 2);
  CHECK(SchemaErrors(folder / "profile.json").empty());
}

TEST_CASE("A limit on file size gets one line, and keeps the last good file") {
  const TempFolder folder;
  CheckOneComplaint(Run(Ending("size-limit"), WritingTo(folder, "profile.json")), "too large");
  CHECK(LoadProfile(folder / "profile.json").processes[0].ended_by == "checkpoint");
  CHECK(folder.Find(".sampler-*").empty());
}

TEST_CASE("A full disk gets one line, and keeps the last good file") {
  const TempFolder folder;
  fs::create_directory(folder / "disk");
  const auto on_small_disk = [&](const std::string& script) {
    Arguments command = {"unshare", "--map-root-user", "--mount"};
    for (const std::string& word :
         InShell("mount -t tmpfs -o size=256k none disk && cd disk && " + script, "full-disk")) {
      command.push_back(word);
    }
    return Run(command, {.folder = folder.path(), .env = {{"LIBRARY", LibraryPath()}}});
  };
  if (on_small_disk("true").exit_code != 0) {
    return Skip("This user can't mount a small disk of its own");
  }
  const Result result = on_small_disk(
      R"({ LD_PRELOAD=$LIBRARY SAMPLER_OUTPUT=profile.json "$@"; s=$?; cp -a . ..; exit $s; })");
  CheckOneComplaint(result, "No space left");
  CHECK(LoadProfile(folder / "profile.json").processes[0].ended_by == "checkpoint");
  CHECK(folder.Find(".sampler-*").empty());
}

TEST_CASE("A folder that vanishes gets one line") {
  const TempFolder folder;
  fs::create_directory(folder / "out");
  CheckOneComplaint(Run(Ending("vanish"), WritingTo(folder, "out/")), "No such file");
}

TEST_CASE("A profile is no more readable than the umask at the start allows") {
  const TempFolder folder;
  Run(InShell(R"(umask 077; exec "$@")", "umask"), WritingTo(folder, "%e.json"));
  CHECK(fs::status(folder / "endings.json").permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("A link in the profile's place is replaced, not followed") {
  const TempFolder folder;
  const std::string victim = folder.Write("victim", "precious");
  if (GENERATE(true, false)) {
    fs::create_symlink(victim, folder / "profile.json");
  } else {
    fs::create_hard_link(victim, folder / "profile.json");
  }
  const Result result = Run(Ending("return"), WritingTo(folder, "profile.json"));
  CHECK(folder.Read("victim") == "precious");
  CheckAllWorkIsIn(LoadProfile(folder / "profile.json"), result);
}

TEST_CASE("Another user's link to a folder is not followed") {
  if (geteuid() != 0) {
    return Skip("Only root can make another user's link");
  }
  constexpr uid_t kNobody = 65534;
  const TempFolder folder;
  const TempFolder elsewhere;
  fs::create_directory_symlink(elsewhere.path(), folder / "out");
  REQUIRE(lchown((folder / "out").c_str(), kNobody, kNobody) == 0);
  CheckOneComplaint(Run(Ending("return"), WritingTo(folder, "out/")), "another user's");
  CHECK(elsewhere.Find("*").empty());
}

}  // namespace
}  // namespace sampler::test
