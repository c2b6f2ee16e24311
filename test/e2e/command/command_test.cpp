#include <algorithm>
#include <filesystem>

#include "support/catch.h"
#include "support/product.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

Profile BusyProfile() {
  return MakeProfile({
      "main;ns::Cache<int>::get(char const*) 600ms",
      "main;\x1b[2Jclear 300ms thread==cmd() core=1 phase=2",
      "main;wait 100ms lock=table holder=main phase=2",
      "main;wait 100ms lock=other holder=main phase=2",
  });
}

TEST_CASE("Every command that the overview lists has help of its own") {
  const std::string overview = Sampler({"--help"}).out;
  int commands = 0;
  for (std::size_t line = 0; (line = overview.find("\n  ", line)) != std::string::npos;
       ++commands) {
    line += 3;
    const std::string name = overview.substr(line, overview.find(' ', line) - line);
    const Result help = Sampler({name, "--help"});
    CHECK(help.exit_code == 0);
    CHECK_THAT(help.out, HasText("Usage: sampler " + name));
  }
  CHECK(commands >= 7);
  CHECK(Sampler({"--version"}).out == std::string(format::kGenerator) + "\n");
}

TEST_CASE("A mistake exits with 2, and one line that names it") {
  const TempFolder folder;
  SaveProfile(BusyProfile(), folder, "a.prof");
  const auto [arguments, message] = GENERATE(table<Arguments, std::string>({
      {{"reprot"}, "no command \"reprot\""},
      {{"report"}, "no profile in this folder"},
      {{"report", "gone.json"}, "gone.json: No such file"},
      {{"report", "a.prof", "--bogus"}, "--bogus"},
      {{"report", "a.prof", "--top", "many"}, "--top takes a whole number"},
      {{"report", "a.prof", "--top=-1"}, "--top takes a number from 0"},
      {{"report", "a.prof", "--format", "xml"}, "one of text, json, csv"},
      {{"report", "a.prof", "-o", "no/folder.txt"}, "can't write no/folder.txt"},
      {{"report", "a.prof", "-o", "/dev/full"}, "No space left"},
      {{"report", "a.prof", "-o", "a.prof"}, "would overwrite a profile"},
      {{"html", "a.prof", "-o", "./a.prof"}, "would overwrite a profile"},
      {{"export", "a.prof", "--format", "folded", "-o", "a.prof"}, "would overwrite a profile"},
      {{"run"}, "PROGRAM is required"},
  }));
  const Result result = Sampler(arguments, {.folder = folder.path()});
  CHECK(result.exit_code == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, HasText(message));
  CHECK(std::ranges::count(result.err, '\n') == 1);
}

TEST_CASE("Every table takes --top, --format and -o, and keeps names harmless") {
  const std::string view = GENERATE("report", "threads", "cores", "stat", "locks", "phases");
  CAPTURE(view);
  const TempFolder folder;
  const std::string file = SaveProfile(BusyProfile(), folder);
  const View all = SamplerView({view, file});
  CHECK(all.rows.size() > 1);
  CHECK(SamplerView({view, file, "--top", "1", "--clock", "Wall"}).rows.size() == 1);

  CHECK(Sampler({view, file, "--format", " CSV", "-o", folder / "out.csv"}).out.empty());
  const std::string csv = folder.Read("out.csv");
  CHECK(std::ranges::count(csv, '\n') == std::ssize(all.rows) + 1);
  const std::string header = "," + csv.substr(0, csv.find('\n')) + ",";
  for (const auto& [key, value] : all.rows[0].values) CHECK_THAT(header, HasText("," + key + ","));
  CHECK_THAT(csv, !HasText(",=cmd"));
  CHECK_THAT(Sampler({view, file}).out + csv, !HasText("\x1b"));
}

TEST_CASE("Colour and bars are for terminals, and names are short unless asked for") {
  const TempFolder folder;
  const std::string file = SaveProfile(BusyProfile(), folder);
  const std::string piped = Sampler({"report", file}).out;
  CHECK_THAT(piped, !HasText("█") && HasText("ns::Cache<>::get\n"));
  CHECK_THAT(Sampler({"report", file, "--full-names"}).out, HasText("<int>::get(char const*)"));
  CHECK_THAT(Sampler({"report", file}, {.terminal = true}).out, HasText("\x1b[1m") && HasText("█"));
  CHECK_THAT(Sampler({"report", file}, {.env = {{"NO_COLOR", "1"}}, .terminal = true}).out,
             !HasText("\x1b"));
}

TEST_CASE("With no file, the newest profile in the folder is taken") {
  namespace fs = std::filesystem;
  const TempFolder folder;
  const std::string older = SaveProfile(MakeProfile({"older 4ms"}), folder, "sampler.z.1.json");
  fs::last_write_time(older, fs::last_write_time(older) - std::chrono::minutes(1));
  SaveProfile(MakeProfile({"newer 4ms"}), folder, "named-by-the-user.json");
  folder.Write("package.json", "{}");
  CHECK(SamplerView({"report"}, {.folder = folder.path()}).Has("name", "newer"));
}

TEST_CASE("A checkpoint and the process's notes are told in every format") {
  Profile profile = BusyProfile();
  profile.processes[0].ended_by = format::kEndedByCheckpoint;
  profile.processes[0].notes = {{"proc", "No stacks: /proc is missing."}};
  const TempFolder folder;
  const Result result = Sampler(
      {"report", SaveProfile(profile, folder), "--format", GENERATE("text", "json", "csv")});
  CHECK_THAT(result.out + result.err, HasText("checkpoint") && HasText("/proc is missing"));
}

TEST_CASE("A profile reformatted by jq reads the same") {
  const TempFolder folder;
  const std::string file = SaveProfile(BusyProfile(), folder);
  const std::string sorted = folder.Write("sorted", Run({"jq", "--sort-keys", ".", file}).out);
  // The next steps name the file.
  const auto tables = [](const Result& report) {
    return report.out.substr(0, report.out.find("\nNext:"));
  };
  const std::string expected = tables(Sampler({"report", file}));
  CHECK(tables(Sampler({"report", sorted})) == expected);
  CHECK(tables(Sampler({"report", "-"}, {.input = folder.Read("sorted")})) == expected);
}

}  // namespace
}  // namespace sampler::test
