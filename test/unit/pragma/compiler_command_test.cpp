#include "pragma/compiler_command.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "pragma/response_files.h"
#include "support/catch.h"
#include "support/temp_folder.h"

namespace sampler::pragma {
namespace {

CompilerCommand Command(const std::string& line) {
  return CompilerCommand(absl::StrSplit(line, ' '));
}

std::string Line(const Words& words) { return absl::StrJoin(words, " "); }

TEST_CASE("only C and C++ that gets compiled is a source") {
  const auto [line, expected] = GENERATE(table<std::string, std::string>({
      {"ccache gcc a.c x.o b.cpp start.S -lm", "a.c b.cpp"},
      {"gcc -include pre.h -MT t.c -MF d.c -o out.c -c a.c", "a.c"},
      {"gcc -x c data.txt - -x none more.txt", "data.txt -"},
      {"gcc -xassembler a.c", ""},
      {"gcc a.o b.o -o app", ""},
      {"gcc -E a.c", ""},
      {"gcc -MM a.c", ""},
      {"gcc -o", ""},
  }));
  const CompilerCommand command = Command(line);
  Words paths;
  for (const Argument& source : command.sources()) paths.push_back(source.value);
  CHECK(Line(paths) == expected);
}

TEST_CASE("derived commands write no dependency file") {
  const CompilerCommand command =
      Command("ccache g++ start.S -O2 -MD -MF a.d -Wp,-MMD,b.d src/a.c -oapp -lm");
  const Argument& source = command.sources().at(0);
  CHECK(Line(command.Preprocess(source)) ==
        "ccache g++ -O2 -lm -E -w -Wno-unused-command-line-argument src/a.c");
  CHECK(command.PreprocessedName(source) == "a.ii");
  CHECK(Line(command.Compile({"t/a.ii"})) ==
        "ccache g++ start.S -O2 t/a.ii -oapp -lm -w -Wno-unused-command-line-argument");
}

TEST_CASE("outputs are named as the compiler names them") {
  CHECK(Line(Command("gcc a.c").Outputs()) == "a.out");
  CHECK(Line(Command("gcc -c src/a.c b.cpp").Outputs()) == "a.o b.o");
  CHECK(Line(Command("gcc -c -S a.c").Outputs()) == "a.s");
  CHECK(Line(Command("gcc -c a.c --output=x/y.o").Outputs()) == "x/y.o");
}

TEST_CASE("response files nest, quote and may have CRLF") {
  const test::TempFolder folder;
  const std::string inner = folder.Write("inner", "'a b.c'\r\n-DX=\\\"1\\\" \"\"\r\n");
  const std::string outer = folder.Write("outer", "-c @" + inner + " -O2");
  CHECK(ExpandResponseFiles({"gcc", "@" + outer, "@missing"}).value() ==
        Words{"gcc", "-c", "a b.c", "-DX=\"1\"", "", "-O2", "@missing"});

  const std::string loop = folder.Write("loop", "@" + folder / "loop");
  CHECK_FALSE(ExpandResponseFiles({"gcc", "@" + loop}).ok());
}

}  // namespace
}  // namespace sampler::pragma
