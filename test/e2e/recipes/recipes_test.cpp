// The tutorial and the recipes work as printed, and lead to the answers that they tell of.
#include "support/catch.h"
#include "support/skip.h"
#include "typed_page.h"

namespace sampler::test {
namespace {

struct Recipe : TypedPage {
  explicit Recipe(const std::string& title) : TypedPage("docs/recipes.md", "## " + title) {}
};

TEST_CASE("The tutorial finds the slow line, and its fix is measured as faster") {
  const TypedPage tutorial("docs/tutorial.md", "# Tutorial: find and fix a slowdown");
  CHECK_THAT(tutorial.output(), HasText("table_mutex") && HasText("++table[") &&
                                    HasText("std::map<>::operator[]") && HasText("): faster\n"));
  CHECK_THAT(tutorial.output(), !HasText("stl_tree.h"));
}

TEST_CASE("The recipes for a program that mostly waits") {
  const Recipe recipe("A threaded program that mostly waits");
  const Record wait = recipe.Show({"locks"}).Find("lock", "ledger_mutex");
  CHECK_THAT(wait.Text("holder"), HasText("Audit"));
  CHECK(recipe.Show({"calls"}).Find("name", "PriceOrder()").Number("calls") == 90);
  CHECK(recipe.Show({"phases"}).Has("name", "serve"));
}

TEST_CASE("The recipe for a section that got slower") {
  CHECK_THAT(
      Recipe("Did this section get slower since the last revision?").output(),
      HasText("Failed: slower by more than 5%") && HasText("physics") && HasText("exit status 1"));
}

TEST_CASE("The recipe for a service") {
  if (Run({"unshare", "--map-root-user", "--pid", "--net", "--mount-proc", "--fork", "true"})
          .exit_code != 0)
    return Skip("Needs user namespaces");
  const Recipe recipe("A service under systemd or in a container");
  const View report = recipe.Show({"report", "window.json"});
  CHECK(report.summary.Number("wall_s") == Approx(2).margin(0.5));
  CHECK(report.Find("name", "rebuild_index").Number("self_pct") > 20);
  CHECK_THAT(recipe.output(), HasText("(pid 1"));
}

TEST_CASE("The recipe for a leak") {
  const Recipe recipe("A leak");
  constexpr double kLeakedBytes = 60000.0 * 1000;
  const View live = recipe.Show({"report", "--measure", "live"});
  CHECK(live.Find("name", "open_session").Number("self_bytes") ==
        Approx(kLeakedBytes).epsilon(0.45));
  CHECK_THAT(recipe.output(), HasText("keeps growing"));
}

TEST_CASE("The recipe for a slow request") {
  const View slow = Recipe("A slow request").Show({"slow", "--slower-than", "40ms"});
  CHECK(slow.Find("where", "main;handle;flush").Number("extra_s") == Approx(0.04).epsilon(0.4));
  CHECK(slow.Find("where", "main;handle;rebuild_index").Number("extra_pct") > 10);
}

TEST_CASE("The recipe for a pipeline") {
  CHECK_THAT(Recipe("A pipeline that doesn't scale").output(),
             HasText("The limit is 2 threads worker in CountWords"));
}

TEST_CASE("The recipe for a build") {
  const View tree = Recipe("A build").Show({"processes", "--tree", "--measure", "critical", "."});
  CHECK_THAT(tree.rows.at(1).Text("name"), HasText("word_count.cpp"));
  CHECK(tree.rows.at(1).Number("total_pct") > 60);
}

TEST_CASE("The recipe for Rust") {
  const Recipe recipe("Rust");
  CHECK(recipe.Show({"report"}).Find("name", "primes::search").Number("total_pct") > 90);
  CHECK_THAT(recipe.output(), HasText("primes::PRIMES"));
}

TEST_CASE("The recipe for Fortran") {
  CHECK_THAT(Recipe("Fortran with OpenMP").output(),
             HasText("An OpenMP region in forces::energy is unbalanced"));
}

TEST_CASE("The recipe for Python") {
  const View modules = Recipe("Python with native extensions").Show({"report", "--by", "module"});
  CHECK_THAT(modules.rows.at(0).Text("name"), HasText("libbz2"));
}

}  // namespace
}  // namespace sampler::test
