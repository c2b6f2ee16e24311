// Libraries whose files are gone or replaced by the time that names are wanted.
#include "workshop.h"

namespace sampler::test {
namespace {

// The two plugins differ only in the name of a static function.
View RunLoader(const std::string& way, const std::string& flags, bool unprivileged) {
  const Workshop shop;
  const std::string library = "gcc -O1 -g -shared -fPIC plugin.c " + flags;
  shop.Shell(library + " -DNAME=one -o first.so;" + library + " -DNAME=two -o second.so;" +
             "gcc -O1 loader.c -ldl -o loader; chmod -R a+rwX .");
  RunOptions options = shop.options;
  options.unprivileged = unprivileged;
  REQUIRE(Sampler({"run", "--output", "profile.json", "--", "./loader", way}, options).exit_code ==
          0);
  return shop.Show({"report"});
}

double SelfPercent(const View& report, const std::string& name) {
  double sum = 0;
  for (const Record& row : report.rows)
    sum += row.Text("name") == name ? row.Number("self_pct") : 0;
  return sum;
}

TEST_CASE("A library without a file keeps the names that it exports") {
  const std::string way = GENERATE("deleted", "memfd");
  const std::string flags = GENERATE("", "-Wl,--build-id=none,--hash-style=sysv");
  CAPTURE(way, flags);
  const View report = RunLoader(way, flags, true);
  CHECK(SelfPercent(report, "run") == Approx(50).margin(20));
  CHECK(report.Find("name", "run").Text("module") ==
        (way == "memfd" ? "memfd:plugin" : "first.so"));
  CHECK_THAT(report.summary.Text("notes"), HasText("Some functions have no names"));
}

TEST_CASE("Libraries that follow each other at one path keep their own names") {
  const std::string way = GENERATE("rebuilt", "overwritten");
  const std::string flags = GENERATE("-Wl,--build-id", "-Wl,--build-id=none");
  CAPTURE(way, flags);
  const View report = RunLoader(way, flags, true);
  CHECK(SelfPercent(report, "one") == Approx(25).margin(12));
  CHECK(SelfPercent(report, "two") == Approx(25).margin(12));
}

TEST_CASE("A library that is replaced as soon as it is loaded never gets its successor's names") {
  const bool unprivileged = GENERATE(true, false);
  const View report = RunLoader("replaced", "-Wl,--build-id=none", unprivileged);
  CHECK(SelfPercent(report, "run") == Approx(50).margin(15));
  CHECK(SelfPercent(report, "two") == Approx(25).margin(12));
}

TEST_CASE("Each of 1,500 libraries is a module") {
  const Workshop shop;
  shop.Shell(
      "gcc -O1 -shared -fPIC hop.c -o hop.so; gcc -O1 -DCOUNT=1500 hop.c -ldl -o program;"
      "seq -f hop%g.so 0 1499 | xargs -n 500 sh -c 'tee \"$@\" <hop.so' - >/dev/null");
  shop.Record("./program");
  const View modules = shop.Show({"report", "--by", "module"});
  CHECK(std::ranges::count_if(modules.rows, [](const Record& row) {
          return row.Text("name").starts_with("hop");
        }) == 1500);
  CHECK(!modules.Has("name", "[generated code]"));
}

}  // namespace
}  // namespace sampler::test
