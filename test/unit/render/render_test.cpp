#include "analysis/render/render.h"

#include "analysis/render/text.h"
#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

Sheet SmallTable() {
  return {.summary = {{"cpu_s", Kind::kSeconds, 1.5}, {"samples", Kind::kCount, 1200}},
          .columns = {{"name", Kind::kFunction},
                      {"self_s", Kind::kSeconds},
                      {.key = "self_pct", .kind = Kind::kPercent, .bar = true},
                      {.key = "calls", .kind = Kind::kCount, .in_text = false}},
          .rows = {{"solve(int, int)", 1.2, 80.0, 3}, {"-load", 0.3, 20.0, {}}}};
}

TEST_CASE("Text aligns its columns and says what it left out") {
  CHECK(RenderText(SmallTable(), {.top = 1}) ==
        "cpu 1.50s, samples 1,200\n"
        "\n"
        "name    self  self %\n"
        "solve  1.20s   80.0%\n"
        "... and 1 more (--top N)\n");
}

TEST_CASE("JSON and CSV hold every column with whole values") {
  Sheet sheet = SmallTable();
  sheet.text_rows = 1;
  sheet.notes = {"Look \"out\""};
  const View view = ParseView(RenderJson(sheet));
  CHECK(view.summary.Number("samples") == 1200);
  CHECK(view.summary.Text("notes") == R"(["Look \"out\""])");
  CHECK(view.Find("name", "solve(int, int)").Number("calls") == 3);
  CHECK_FALSE(view.Find("name", "-load").Has("calls"));
  CHECK(ParseView(RenderJson(sheet, 1)).rows.size() == 1);
  CHECK(RenderCsv(sheet) ==
        "name,self_s,self_pct,calls\n"
        "\"solve(int, int)\",1.2,80.0,3\n"
        "'-load,0.3,20.0,\n");
}

TEST_CASE("Long names give way to the width, unless asked for") {
  Sheet sheet = SmallTable();
  sheet.rows[0][0] = std::string(300, 'x');
  const std::string text = RowsText(sheet, {.width = 60});
  CHECK(text.find('\n') == 60);
  CHECK_THAT(RowsText(sheet, {.full_names = true, .width = 60}), HasText(std::string(300, 'x')));
}

TEST_CASE("A spare column goes before a name is cut short") {
  Sheet sheet = SmallTable();
  sheet.rows[0][0] = std::string(30, 'x');
  sheet.columns[1].spare = true;
  CHECK_THAT(RowsText(sheet, {.width = 45}), HasText("1.20s"));
  CHECK_THAT(RowsText(sheet, {.width = 44}), !HasText("1.20s") && HasText(std::string(30, 'x')));
}

TEST_CASE("Numbers read at a glance") {
  CHECK(FormatSeconds(0.99996) == "1.00s");
  CHECK(FormatSeconds(0.03) == "30.0ms");
  CHECK(FormatSeconds(1234.4) == "1234s");
  CHECK(FormatSeconds(-0.0005) == "-500us");
  CHECK(FormatDuration(850) == "850ns");
  CHECK(FormatCount(-123456) == "-123,456");
  CHECK(FormatBytes(1536 * base::kKiB) == "1.5 MiB");
  CHECK(Plural(2, "process") == "2 processes");
}

}  // namespace
}  // namespace sampler::test
