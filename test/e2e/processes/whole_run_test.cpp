// A run is one thing, however many processes it has.
#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

struct WholeRun {
  Result Here(const Arguments& arguments) const {
    return Sampler(arguments, {.folder = folder.path()});
  }
  View ViewHere(const Arguments& arguments) const {
    return SamplerView(arguments, {.folder = folder.path()});
  }

  TempFolder folder;
  std::string program = TestProgram("tree_shapes");
};

TEST_CASE_METHOD(WholeRun, "Every short child counts, by its command line, in a handful of files") {
  const std::string script =
      "for i in $(seq 300); do \"$0\" work 0.001; \"$0\" idle; done; "
      "for i in $(seq 12); do \"$0\" work 0.02; done";
  const Result result = Here({"run", "sh", "-c", script, program});
  // The shell's fork for each `seq` counts too if it was sampled before its exec.
  const auto counts_all = Catch::Matches(R"([^]*\(61[5-7] processes\)[^]*)");
  CHECK_THAT(result.err, counts_all);
  CHECK(folder.Find("*").size() == 2);
  CHECK(folder.Find("sampler.sh.*.children.json").size() == 1);
  const View groups = ViewHere({"report", "--by", "process", "."});
  CHECK(groups.Find("name", program + " idle").Number("processes") == 300);
  CHECK(groups.Find("name", program + " work 0.001").Number("processes") == 300);
  CHECK(groups.Find("name", program + " work 0.001").Number("self_s") > 0.3);
  CHECK(groups.Sum("self_s") == Approx(groups.summary.Number("cpu_s")));

  CHECK_THAT(Here({"report"}).out, counts_all);
  CHECK(ViewHere({"report"}).summary.Number("processes") == 1);
}

TEST_CASE_METHOD(WholeRun, "The files of -o stay") {
  Here({"run", "-o", "out/", "sh", "-c", "for i in $(seq 12); do \"$0\" work 0.05; done", program});
  CHECK(folder.Find("out/sampler.tree_shapes.*.json").size() == 12);
}

TEST_CASE_METHOD(WholeRun, "A bare view reads the newest run and no other") {
  Here({"run", program, "work", "0.1"});
  Here({"run", program, "titles"});
  CHECK_THAT(Here({"report"}).out, HasText("3 processes") && !HasText("also wrote"));
  CHECK_THAT(Here({"report", "--format", "csv"}).err, HasText("also wrote"));
}

TEST_CASE_METHOD(WholeRun, "Processes go by their titles, in the tree and in --process") {
  Here({"run", program, "titles"});
  const View tree = ViewHere({"processes", "--tree", "."});
  REQUIRE(tree.rows.size() >= 3);
  CHECK(tree.rows[0].Number("total_pct") == Approx(100));
  CHECK(tree.rows[1].Text("name") == "shop: till");
  CHECK(tree.rows[1].Number("depth") == 1);
  CHECK_THAT(Here({"processes", "--tree"}).out, HasText("    shop: door"));
  CHECK(ViewHere({"processes", "."}).Find("title", "shop: door").Text("command") ==
        program + " titles");

  const auto cpu_of = [&](const std::string& processes) {
    return ViewHere({"report", "--process", processes, "."}).summary.Number("cpu_s");
  };
  CHECK(cpu_of("*door") == Approx(0.1).margin(0.02));
  CHECK(cpu_of(tree.rows[1].Text("pid")) == Approx(0.2).margin(0.02));
  CHECK(cpu_of("tree_shapes") == Approx(0.3).margin(0.04));
  CHECK_THAT(Here({"report", "--process", "shop: dor"}).err, HasText("did you mean shop: door"));
}

TEST_CASE_METHOD(WholeRun, "Of a daemon, it says how to go on, and that works") {
  const Result result = Here({"run", "sh", "-c", "\"$0\" daemon; sleep 0.3", program});
  CHECK_THAT(result.err, HasText("still running") && HasText("`sampler report`"));
  folder.Write("stop", "");
  CHECK(Eventually([&] { return Here({"report"}).out.find("serve") != std::string::npos; }));
  CHECK_THAT(Here({"run", "true"}).err, !HasText("still running"));
}

}  // namespace
}  // namespace sampler::test
