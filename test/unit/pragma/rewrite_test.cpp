#include "pragma/rewrite.h"

#include <algorithm>

#include "pragma/mark.h"
#include "support/catch.h"

namespace sampler::pragma {
namespace {

using test::HasText;

Rewritten Rewrite(const std::string& text) { return RewritePragmas(text, "app.c", false); }

TEST_CASE("a name is a word or a string, however it is spaced") {
  const auto [text, name] = GENERATE(table<std::string, std::string>({
      {"profile foo start", "foo"},
      {"profile \t foo   START", "foo"},
      {"profile ns::load-2.0/a start", "ns::load-2.0/a"},
      {"profile start start", "start"},
      {R"(profile caf\U000000e9 start)", R"(caf\U000000e9)"},
      {R"(profile "read \"all\" input" start)", R"(read \"all\" input)"},
  }));
  const absl::StatusOr<Mark> mark = ParseMark(text);
  REQUIRE(mark.ok());
  CHECK(mark->name == name);
  CHECK(mark->starts);
}

TEST_CASE("a malformed pragma is an error at its own file and line") {
  const std::string words = GENERATE("", "foo", "start", "foo begin", "foo start now", "a b stop",
                                     "foo start;", "\"\" start", "\"a\" \"b\" start", "f(x) stop");
  const Rewritten result = Rewrite("# 40 \"dir/a b.h\" 1\n{\n\n#pragma profile " + words + "\n}\n");
  REQUIRE(result.errors.size() == 1);
  CHECK_THAT(result.errors[0], HasText("dir/a b.h:42: error: "));
}

TEST_CASE("a pragma where no statement can stand is an error") {
  const std::string text = GENERATE("int x = 1 +\n#pragma profile a start\n2;",
                                    "if (x) f();\n#pragma profile a stop\nelse g();");
  const Rewritten result = Rewrite(text);
  REQUIRE(result.errors.size() == 1);
  CHECK_THAT(result.errors[0], HasText("app.c:2: error: '#pragma profile' must stand where"));
}

TEST_CASE("what only looks like a profile pragma stays") {
  const std::string text = GENERATE("auto s = R\"x(\n)\"\n#pragma profile a start\n)x\";\n",
                                    "auto s = \"#pragma profile a start\";\n",
                                    "int n = 1'000; auto s = u8R\"('\n#pragma profile a stop\n)\";",
                                    "/*\n#pragma profile a start\n*/", "#pragma profiler a start\n",
                                    "#define START _Pragma(\"profile a start\")\n", "R\"", "'\\");
  const Rewritten result = Rewrite(text);
  CHECK_FALSE(result.has_marks);
  CHECK(result.text == text);
}

TEST_CASE("a pragma joins the next statement only where just one may stand") {
  const auto [before, joins] = GENERATE(table<std::string, bool>({
      {"{", false},
      {"f('\"');", false},
      {"{ case A::B:", false},
      {"{ case (1):", false},
      {"; retry:", false},
      {"{\n#pragma omp barrier", false},
      {"if (x)", true},
      {"if (x) [[likely]]", true},
      {"if (x) retry:", true},
      {"else", true},
      {"do", true},
      {"{\n#pragma omp parallel", true},
  }));
  const std::string text = before + "\n#pragma profile a stop\r\nf();\n";
  const Mark mark{"a", false};
  const Rewritten result = Rewrite(text);
  CHECK(result.text ==
        before + "\n" + (joins ? CallPrefix : CallStatement)(mark, false) + "\nf();\n");
  CHECK(std::ranges::count(result.text, '\n') == std::ranges::count(text, '\n'));
}

}  // namespace
}  // namespace sampler::pragma
