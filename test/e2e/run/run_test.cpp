#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "analysis/profile/files.h"
#include "format/setting_list.h"
#include "support/catch.h"
#include "support/product.h"
#include "support/value_of.h"

namespace sampler::test {
namespace {

// `sampler run ARGUMENTS` in a folder of its own.
struct RunFixture {
  Result SamplerRun(Arguments arguments, RunOptions options = {}) const {
    arguments.insert(arguments.begin(), "run");
    options.folder = folder.path();
    return Sampler(arguments, std::move(options));
  }

  std::string WriteProgram(const std::string& name, const std::string& contents) const {
    std::string path = folder.Write(name, contents);
    std::filesystem::permissions(path, std::filesystem::perms::all);
    return path;
  }

  TempFolder folder;
  std::string target = TestProgram("run_target");
};

TEST_CASE_METHOD(RunFixture,
                 "The example gets a one-screen report and a profile true to the schema") {
  const Result result = SamplerRun({"--", TestProgram("word_count"), "4"});
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, HasText("different words") && !HasText("CountWords"));
  CHECK_THAT(result.err, HasText("CountWords") && HasText("worker") && HasText("mutex"));
  CHECK(std::ranges::count(result.err, '\n') <= 40);

  const std::vector<std::string> files = folder.Find("sampler.word_count.*.json");
  REQUIRE(files.size() == 1);
  CHECK(SchemaErrors(files[0]).empty());
  const Record lock = SamplerView({"locks", files[0]}).Find("lock", "table_mutex");
  CHECK_THAT(lock.Text("waiter"), HasText("CountWords"));
}

TEST_CASE_METHOD(RunFixture, "The program keeps its arguments, streams and exit code") {
  const Result result = SamplerRun(
      {"--hz", "100", "sh", "-c", "cat; echo \"$@\"; exit 7", "sh", "--hz", "--", "--help"},
      {.input = "piped "});
  CHECK(result.out == "piped --hz -- --help\n");
  CHECK(result.exit_code == 7);
}

TEST_CASE_METHOD(RunFixture, "Death by a signal is reported, and then passed on") {
  const Result result = SamplerRun({"sh", "-c", "kill -TERM $$"});
  CHECK(result.signal == SIGTERM);
  CHECK_THAT(result.err, HasText("ended by SIGTERM"));
  CHECK(SamplerRun({"sh", "-c", "kill -KILL $$"}).signal == SIGKILL);
}

TEST_CASE_METHOD(RunFixture, "A signal sent to sampler reaches the program") {
  const int signal = GENERATE(SIGUSR1, SIGTERM);
  Child run({SamplerPath(), "run", target, "wait"}, {.folder = folder.path()});
  run.WaitForOutput("ready");
  run.Signal(signal);
  CHECK(run.Wait().exit_code == signal);
}

TEST_CASE_METHOD(RunFixture,
                 "The report covers the whole tree and no other run, wherever it is written") {
  const std::string output = GENERATE("", "out", "one.json", "plain", "out/%e [%p].json");
  CAPTURE(output);
  std::filesystem::create_directory(folder / "out");
  SamplerRun({"--quiet", "--output", output, target});
  const Result result = SamplerRun(
      {"--format", "json", "--output", output, "sh", "-c", "cd /; \"$0\" & \"$0\"; wait", target});
  const View report = ParseView(result.err);
  CHECK(report.summary.Number("processes") >= 3);
  CHECK(report.Find("name", "Spin").Number("total_s") == Approx(0.2).margin(0.04));
}

TEST_CASE_METHOD(RunFixture, "A tree's page and report are named after its first process") {
  const Result result =
      SamplerRun({"--html", "-o", "tree.json", "sh", "-c", "\"$0\"; exit", target, ""});
  CHECK_THAT(result.err, HasText("Profiles: tree.json and 1 more"));
  CHECK(folder.Find("*.html") == std::vector<std::string>{folder / "tree.html"});

  const RunOptions here{.folder = folder.path()};
  CHECK_THAT(Sampler({"report", "--format", "json"}, here).out, HasText("Its run also wrote"));
  CHECK_THAT(Sampler({"report"}, here).out, HasText("Spin") && !HasText("also wrote"));
  CHECK_THAT(Sampler({"report", "."}, here).out, HasText("Spin") && !HasText("also wrote"));
}

TEST_CASE_METHOD(RunFixture, "Each setting has a flag, and a bad value stops the run") {
  const std::string help = SamplerRun({"--help"}).out;
  for (const format::SettingInfo& setting : format::kSettingList) {
    CHECK_THAT(help, HasText(std::string(setting.flag)));
  }
  const Result quiet = SamplerRun({"--quiet", "--label", "v 2", "--mode=CPU", "true"});
  CHECK(quiet.err.empty());
  const Process process = LoadProfile(folder.Find("*.json").at(0)).processes[0];
  CHECK(process.label == "v 2");
  CHECK(process.wait_hz == 0);

  const Result bad = SamplerRun({"--hz", "fast", "echo", "ran"});
  CHECK(bad.exit_code == 2);
  CHECK(bad.out.empty());
  CHECK_THAT(bad.err, HasText("--hz") && HasText("fast"));
}

TEST_CASE_METHOD(RunFixture, "Libraries that were preloaded already stay") {
  const Result result =
      SamplerRun({"printenv", "LD_PRELOAD"}, {.env = {{"LD_PRELOAD", "libm.so.6"}}});
  CHECK(result.out == "libm.so.6:" + std::filesystem::canonical(LibraryPath()).string() + "\n");
}

TEST_CASE_METHOD(RunFixture, "An installed tree works from a path that LD_PRELOAD can't hold") {
  namespace fs = std::filesystem;
  const fs::path prefix = folder / "my tools:1";
  fs::create_directories(prefix / "bin");
  fs::copy(SamplerPath(), prefix / "bin");
  const Arguments command = {prefix / "bin/sampler", "run", target};
  CHECK_THAT(Run(command, {.folder = folder.path()}).err, HasText("can't find the library"));
  fs::create_directories(prefix / "lib");
  fs::copy(LibraryPath(), prefix / "lib");
  CHECK_THAT(Run(command, {.folder = folder.path()}).err, HasText("Spin"));
}

TEST_CASE_METHOD(RunFixture, "What can't be preloaded is explained, and not run") {
  std::string foreign = ValueOf(ReadFile(target));
  foreign[offsetof(Elf64_Ehdr, e_machine)] = static_cast<char>(EM_AARCH64);
  const std::string linked_statically = TestProgram("run_target_static");
  const std::map<std::string, std::string> messages = {
      {linked_statically, "statically linked"},
      {WriteProgram("script", "#! " + linked_statically + " spin\n"), "statically linked"},
      {WriteProgram("foreign", foreign), "another architecture"},
      {WriteProgram("orphan", "#!/no/such/shell\n"), "No such file"},
      {folder.Write("text", "words"), "Permission denied"},
      {"foreign", "did you mean ./foreign?"},
  };
  for (const auto& [program, message] : messages) {
    const Result result = SamplerRun({program});
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.err, HasText(message));
  }
}

TEST_CASE_METHOD(RunFixture, "A setuid program is refused only where the bit would count") {
  const std::string program = WriteProgram("setuid", ValueOf(ReadFile(target)));
  REQUIRE(chmod(program.c_str(), S_ISUID | S_IRWXU | S_IROTH | S_IXOTH) == 0);
  CHECK_THAT(SamplerRun({program}).err, HasText("Spin"));
  if (geteuid() != 0) return Skip("Only root can run it as another user");

  // Under no_new_privs, or on a nosuid mount, the kernel ignores the bit.
  const std::string id = WriteProgram("id", ValueOf(ReadFile("/usr/bin/id")));
  REQUIRE(chmod(id.c_str(), S_ISUID | S_IRWXU | S_IROTH | S_IXOTH) == 0);
  const bool bit_counts = Run({id, "-u"}, {.unprivileged = true}).out == "0\n";
  CHECK_THAT(SamplerRun({program}, {.unprivileged = true}).err,
             HasText(bit_counts ? "is setuid" : "Spin"));
}

TEST_CASE_METHOD(RunFixture, "A filter that can't be right is refused before the program runs") {
  const Arguments bad = GENERATE(Arguments{"--from", "soon"}, Arguments{"--core", "first"},
                                 Arguments{"--inline", "--no-inline"});
  const Result result = SamplerRun({bad[0], bad[1], "--", "echo", "ran"});
  CHECK(result.exit_code == 2);
  CHECK(result.out.empty());
}

TEST_CASE_METHOD(RunFixture, "-o makes a folder, and --no-source stores no source text") {
  REQUIRE(SamplerRun({"-o", "new/out/", "--no-source", TestProgram("word_count"), "1"}).exit_code ==
          0);
  const Profile profile = LoadProfile(folder.Find("new/out/*.json").at(0));
  REQUIRE_FALSE(profile.files.empty());
  for (const SourceFile& file : profile.files) CHECK(file.lines.empty());
}

TEST_CASE_METHOD(RunFixture, "A program built with GCC's AddressSanitizer runs") {
  const std::string source = folder.Write("checked.c", "int main(void) { return 7; }");
  REQUIRE(Run({"gcc", "-fsanitize=address", source, "-o", folder / "checked"}).exit_code == 0);
  CHECK(SamplerRun({"./checked"}).exit_code == 7);
}

TEST_CASE_METHOD(RunFixture,
                 "A function that only one program of a run has is not called missing") {
  SamplerRun({"--count", "CountWords,absent", "sh", "-c", TestProgram("word_count") + " 1; true"});
  const View calls = SamplerView({"calls", folder.path()});
  CHECK(calls.summary.Number("refused") == 1);
  CHECK_FALSE(calls.Find("name", "absent").Has("calls"));
}

}  // namespace
}  // namespace sampler::test
