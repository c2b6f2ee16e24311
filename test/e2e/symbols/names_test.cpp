// Functions have their authors' names in views, filters and probes, whatever the tools did to them.
#include "workshop.h"

namespace sampler::test {
namespace {

constexpr double kMostOfTheTime = 80;

// Each spelling must find the hottest function, and count its 100 calls.
void CheckSpellings(const Workshop& shop, const std::vector<std::string>& spellings) {
  for (const std::string& spelling : spellings) {
    CAPTURE(spelling);
    shop.Record("--count '" + spelling + "' -- ./program");
    CHECK(shop.FocusPercent(spelling) > kMostOfTheTime);
    CHECK(shop.Show({"calls"}).Find("name", shop.Hottest()).Number("calls") == 100);
  }
}

TEST_CASE("A Rust program has its names in both manglings") {
  if (Lacks("rustc")) return;
  const Workshop shop;
  const std::string flags = GENERATE("", "-C symbol-mangling-version=v0");
  shop.Shell("rustc -O lexer.rs -o program " + flags);
  CheckSpellings(shop, {"Lexer::next", "<lexer::Lexer as lexer::Source>::next"});
  CHECK(shop.Hottest() == "<lexer::Lexer as lexer::Source>::next");
  CHECK(shop.FocusPercent("lexer::tokenize") > kMostOfTheTime);
}

TEST_CASE("A Rust function with a new hash is the same function, also in an old profile") {
  const Workshop shop;
  const auto build = [&](const std::string& hash) {
    shop.Shell("gcc -O2 '-DSYMBOL=\"_ZN4demo8tokenize17h" + hash + "E\"' symbol.c -o program");
  };
  build("3f9c1d27b08e54a6");
  CheckSpellings(shop, {"tokenize::h3f9c1d27b08e54a6", "demo::tokenize::*"});
  shop.Record("./program");
  shop.Shell(
      "sed 's/\"demo::tokenize\"/\"demo::tokenize::h3f9c1d27b08e54a6\"/' profile.json >old.json");
  build("c47a90e2d61b83f5");
  shop.Record("./program");
  const View diff = shop.Show({"diff", "old.json"});
  CHECK(diff.Find("name", "demo::tokenize").Number("old_s") > 0);
  CHECK(diff.Find("name", "demo::tokenize").Number("new_s") > 0);
}

TEST_CASE("A procedure of a Fortran module is module::procedure") {
  if (Lacks("gfortran")) return;
  const Workshop shop;
  shop.Shell("gfortran -O1 -fno-inline solver.f90 -o program");
  CheckSpellings(shop, {"relax", "solver::relax", "__solver_MOD_*"});
  CHECK(shop.Hottest() == "solver::relax");
}

TEST_CASE("A C++ symbol of thousands of characters is demangled") {
  const Workshop shop;
  shop.Shell("g++ -O1 long_name.cpp -o program");
  CheckSpellings(shop, {"Unrolled"});
  CHECK(shop.Hottest().starts_with("void Unrolled<0, 1, 2, "));
}

TEST_CASE("Assembly without sizes is named up to the next symbol, unless that may be missing") {
  const Workshop shop;
  shop.Shell("gcc -O2 -rdynamic kernels.c kernels.S -o program");
  shop.Record("./program");
  CHECK(shop.Show({"report"}).Find("name", "first_kernel").Number("self_pct") > 35);
  CHECK(shop.Show({"report"}).Find("name", "private_kernel").Number("self_pct") > 35);

  shop.Shell(GENERATE("strip program", "strip --discard-all program"));
  shop.Record("./program");
  for (const Record& row : shop.Show({"report"}).rows) {
    if (row.Text("name") == "second_kernel") CHECK(row.Number("self_pct") < 5);
  }
}

TEST_CASE("A stub is named after the function that it leads to") {
  if (Lacks("ld.lld")) return;
  const Workshop shop;
  static const char* const kProtectedStubs =
      SAMPLER_CPU == std::string("x86_64") ? "-fcf-protection -Wl,-z,ibtplt" : "-Wl,-z,pac-plt";
  const std::string flags =
      GENERATE(as<std::string>{}, "-s", "-no-pie -Wl,-z,now", kProtectedStubs, "-fuse-ld=lld");
  CAPTURE(flags);
  shop.Shell("gcc -O2 -fplt stubs.c -o program " + flags);
  // How often a sample lands on one jump depends on the CPU. A probe there is sure to see it.
  shop.Record("--count 'program:strlen@plt' -- ./program");
  CHECK(shop.Show({"calls"}).Find("name", "strlen@plt").Number("calls") >= 1'000'000);
  CHECK(shop.Show({"report"}).Find("name", "strlen@plt").Number("self_pct") > 0);
}

TEST_CASE("Code that the linker has merged says so, and goes by each of its names") {
  if (Lacks("ld.lld")) return;
  const Workshop shop;
  shop.Shell("gcc -O1 -g -ffunction-sections -fuse-ld=lld -Wl,--icf=all twins.c -o program");
  shop.Record("./program");
  CHECK(shop.Hottest() == "idle [or working]");
  CHECK(shop.FocusPercent("idle") > kMostOfTheTime);
  CHECK(shop.FocusPercent("working") > kMostOfTheTime);
  CHECK(SchemaErrors(shop / "profile.json").empty());
}

TEST_CASE("Names don't depend on how the file is laid out") {
  if (Lacks("ld.lld")) return;
  const Workshop shop;
  const std::string rest =
      GENERATE("-no-pie -Wl,-Ttext-segment=0x10000000", "-no-pie -Wl,-Ttext=0x20000000",
               "-Wl,-z,noseparate-code", "-Wl,-z,max-page-size=0x200000", "-Wl,--build-id=none",
               "-fuse-ld=lld -Wl,--no-rosegment", "-fuse-ld=lld -Wl,--image-base=0x40000000",
               // As sstrip does: e_shoff and e_shnum become 0.
               "-rdynamic; dd if=/dev/zero of=program bs=1 seek=40 count=8 conv=notrunc;"
               "dd if=/dev/zero of=program bs=1 seek=60 count=4 conv=notrunc");
  CAPTURE(rest);
  shop.Shell("gcc -O2 '-DSYMBOL=\"hot\"' symbol.c -o program " + rest);
  shop.Record("./program");
  CHECK(shop.Hottest() == "hot");
}

}  // namespace
}  // namespace sampler::test
