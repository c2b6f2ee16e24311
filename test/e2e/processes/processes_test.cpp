#include <csignal>

#include "support/catch.h"
#include "support/product.h"
#include "support/synthetic.h"
#include "support/tolerance.h"

namespace sampler::test {
namespace {

TEST_CASE("Four MPI ranks show their 1, 2, 3 and 4 parts of work") {
  const TempFolder folder;
  const std::string source = SourcePath("test/e2e/processes/uneven_ranks.c");
  const Result built = Run({"mpicc", "-O1", "-Wall", "-D_GNU_SOURCE", "-I", SourcePath("test"),
                            source, "-o", folder / "ranks"});
  REQUIRE(built.err == "");
  // Shared memory and loopback only.
  const Result job = Run({"mpirun", "--allow-run-as-root", "--oversubscribe", "-np", "4",  //
                          "--mca", "pml", "ob1", "--mca", "btl", "self,vader",             //
                          "--mca", "oob_tcp_if_include", "lo",                             //
                          "-x", "LD_PRELOAD=" + LibraryPath(),                             //
                          "-x", "SAMPLER_OUTPUT=" + folder / "rank%r.json", folder / "ranks"});
  INFO(job.err);
  REQUIRE(job.exit_code == 0);
  CHECK(LoadProfile(folder / "rank2.json").processes.at(0).rank == 2);

  const View whole = SamplerView({"processes", folder.path()});
  const View work = SamplerView({"processes", folder.path(), "--focus", "work"});
  const double samples = SamplerView({"report", folder.path()}).summary.Number("samples");
  for (int rank = 0; rank < 4; ++rank) {
    const double share = 10.0 * (rank + 1);
    const Approx expected = Approx(share).margin(TolerancePoints(3, samples, share));
    CHECK(whole.Find("rank", std::to_string(rank)).Number("work_pct") == expected);
    CHECK(work.Find("rank", std::to_string(rank)).Number("share_pct") == expected);
  }
  CHECK(work.summary.Number("ranks") == 4);
  CHECK(work.summary.Number("imbalance_pct") == Approx(60).margin(4 * TolerancePoints(3, samples)));

  // A rank that is done waits in the barrier.
  const View all = SamplerView({"processes", folder.path(), "--clock", "wall"});
  CHECK(all.Find("rank", "0").Number("mpi_s") > all.Find("rank", "3").Number("mpi_s"));
}

TEST_CASE("A Slurm task's rank is recorded") {
  const Recording run({"true"}, {.env = {{"SLURM_PROCID", "7"}}});
  CHECK(SamplerView({"processes", run.file()}).rows.at(0).Number("rank") == 7);
}

TEST_CASE("Snapshots beside their exit file are not counted twice") {
  const TempFolder folder;
  Child shell({"sh", "-c", "echo ready; while [ ! -e stop ]; do :; done"},
              Preloaded({.folder = folder.path()}));
  shell.WaitForOutput("ready");
  for (const char* snapshot : {"*.phase1.json", "*.phase2.json"}) {
    shell.Signal(SIGUSR2);
    REQUIRE(Eventually([&] { return !folder.Find(snapshot).empty(); }));
  }
  folder.Write("stop", "");
  const std::string exit_file =
      folder / ("sampler.sh." + std::to_string(shell.Wait().pid) + ".json");

  const Record alone = SamplerView({"processes", exit_file}).rows.at(0);
  CHECK(SamplerView({"processes", folder.path()}).rows.at(0).values == alone.values);
  const View snapshots = SamplerView(
      {"processes", folder.Find("*.phase1.json").at(0), folder.Find("*.phase2.json").at(0)});
  REQUIRE(snapshots.rows.size() == 1);
  CHECK(snapshots.rows[0].Number("threads") == alone.Number("threads"));

  REQUIRE(Sampler({"merge", folder.path(), "-o", folder / "merged.json"}).exit_code == 0);
  CHECK(SchemaErrors(folder / "merged.json") == "");
  CHECK(SamplerView({"processes", folder / "merged.json"}).rows.at(0).values == alone.values);
}

TEST_CASE("The imbalance is between ranks, with their children and without the launcher") {
  const TempFolder folder;
  const auto save = [&](std::int64_t pid, std::optional<std::int64_t> rank, const char* line) {
    Profile profile = MakeProfile({line});
    profile.processes[0].pid = pid;
    profile.processes[0].rank = rank;
    SaveProfile(profile, folder, "sampler.app." + std::to_string(pid) + ".json");
  };
  save(1, std::nullopt, "mpirun 9s");
  save(2, 0, "main 1s");
  save(3, 1, "main 2s");
  save(4, 1, "child 1s");
  const View view = SamplerView({"processes", folder.path()});
  CHECK(view.summary.Number("imbalance_pct") == Approx(50));
  CHECK(view.Find("pid", "2").Number("share_pct") == Approx(25));
  CHECK_FALSE(view.Find("pid", "1").Has("share_pct"));
}

TEST_CASE("A merge names the file that it can't read, and writes nothing") {
  const TempFolder folder;
  SaveProfile(MakeProfile({"main 1s"}), folder);
  folder.Write("sampler.cut.json", R"({"format": "sampler-profile", "vers)");
  const Result result = Sampler({"merge", folder.path(), "-o", folder / "merged"});
  CHECK(result.exit_code == 2);
  CHECK_THAT(result.err, HasText("sampler.cut.json"));
  CHECK(folder.Find("merged*").empty());
}

TEST_CASE("A filtered merge says so in every view, and spares its input") {
  const TempFolder folder;
  const std::string whole = SaveProfile(MakeProfile({"main;load 1s", "main;solve 2s"}), folder);
  REQUIRE(Sampler({"merge", whole, "--exclude", "load", "-o", folder / "part"}).exit_code == 0);
  CHECK_THAT(Sampler({"tree", folder / "part"}).out, HasText("saved with --exclude load"));
  CHECK(Sampler({"merge", whole, "--exclude", "load", "-o", whole}).exit_code == 2);
  CHECK(SamplerView({"report", whole}).Has("name", "load"));
  CHECK_THAT(Sampler({"callers", "load", whole, "--exclude", "load"}).err,
             HasText("after --exclude load, "));
}

TEST_CASE("Times count from the start of the run, whatever a filter removes") {
  const TempFolder folder;
  Profile parent = MakeProfile({"main 3s"});
  parent.processes[0].run = "one";
  Profile child = MakeProfile({"main;late 4ms thread=child"});
  child.processes[0].run = "one";
  child.processes[0].pid += 1;
  child.processes[0].start_unix_us += 2'000'000;
  SaveProfile(parent, folder, "sampler.parent.1.json");
  SaveProfile(child, folder, "sampler.child.2.json");

  CHECK(SamplerView({"phases", folder.path()}).rows.at(1).Number("start_s") == 2);
  const View drawn = SamplerView({"stacks", folder.path(), "--thread", "child"});
  CHECK(drawn.rows.at(0).Number("time_s") == 2);
  const auto last_line = [&](Arguments arguments) {
    arguments.insert(arguments.begin(), {"export", "--format", "csv", folder.path()});
    const std::string text = Sampler(arguments).out;
    return text.substr(text.rfind('\n', text.size() - 2));
  };
  CHECK(last_line({"--thread", "child"}) == last_line({"--from", "1s"}));
}

}  // namespace
}  // namespace sampler::test
