// A real library with every function probed, beside Callgrind.
#include <fstream>
#include <sstream>

#include "probed_run.h"

namespace sampler::test {
namespace {

const Arguments kSqlite = {"sqlite3", "-init", "/dev/null", ":memory:", R"(
  CREATE TABLE t(id INTEGER PRIMARY KEY, name TEXT, weight REAL);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
    INSERT INTO t SELECT i, printf('name%d', i * 7919 % 101), i / 3.0 FROM n;
  CREATE INDEX by_name ON t(name);
  UPDATE t SET weight = weight * 2 WHERE id % 3 = 0;
  DELETE FROM t WHERE id % 7 = 0;
  SELECT name, count(*), round(avg(weight), 3) FROM t GROUP BY name ORDER BY 3 DESC LIMIT 5;
  SELECT json_group_array(rank) FROM (SELECT rank() OVER (ORDER BY name) AS rank FROM t LIMIT 50);
  SELECT count(*) FROM t a JOIN t b ON a.name = b.name WHERE a.name LIKE '%e1%';)"};

// The calls of each function that has a symbol, from the file's "cfn=" and "calls=" lines.
std::map<std::string, double> CountsByCallgrind() {
  const TempFolder folder;
  Arguments command = {"valgrind", "--tool=callgrind", "--callgrind-out-file=calls",
                       "--compress-strings=no", "--separate-recs=1"};
  command.insert(command.end(), kSqlite.begin(), kSqlite.end());
  REQUIRE(Run(command, {.folder = folder.path()}).exit_code == 0);

  std::map<std::string, double> counts;
  std::ifstream file(std::string(folder.path()) + "/calls");
  std::string callee;
  for (std::string line; std::getline(file, line);) {
    const std::string value = line.substr(line.find('=') + 1);
    if (line.starts_with("cfn=")) callee = value;
    if (line.starts_with("calls=")) counts[callee] += std::stod(value);
  }
  return counts;
}

TEST_CASE("sqlite3 is unchanged with all of its library probed, and Callgrind agrees") {
  if (Run({"sh", "-c", "ldd \"$(command -v sqlite3)\" | grep libsqlite3"}).exit_code != 0)
    return Skip("Needs a sqlite3 that loads its library");
  const Result alone = Run(kSqlite);
  REQUIRE(alone.out.size() > 100);
  std::map<std::string, double> expected = CountsByCallgrind();
  std::map<std::string, double> counted;
  for (const std::string setting : {"SAMPLER_COUNT", "SAMPLER_TIME"}) {
    CAPTURE(setting);
    const ProbedRun run(kSqlite, {{setting, "libsqlite3:*"}});
    CHECK(run.result.out == alone.out);
    const Record& summary = run.calls.summary;
    CHECK(summary.Number("probed") > 2000);
    CHECK(summary.Number("refused") <= 0.01 * summary.Number("probed"));

    int called = 0;
    std::ostringstream differences;
    for (const Record& row : run.calls.rows) {
      if (!row.Has("calls")) continue;
      const std::string& name = row.Text("name");
      const double calls = row.Number("calls");
      // Callgrind can't see a tail call between two functions without symbols.
      const bool is_named = name.find("+0x") == std::string::npos;
      const double other = is_named ? expected[name] : counted.emplace(name, calls).first->second;
      if (calls != other) differences << name << ": " << calls << ", not " << other << "\n";
      called += is_named && calls > 0;
    }
    CHECK(differences.str() == "");
    CHECK(called > 300);
  }
}

}  // namespace
}  // namespace sampler::test
