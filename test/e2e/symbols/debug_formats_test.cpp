// The forms in which distributions and linkers leave debug information.
#include "workshop.h"

namespace sampler::test {
namespace {

void CheckLinesAreRight(const Workshop& shop) {
  const View lines = shop.Show({"report", "--by", "line", "--focus", "hot"});
  INFO(lines.summary.Text("notes"));
  CHECK(lines.rows.at(0).Text("line") == shop.LineOf("lines.c", "The hot line."));
  CHECK(shop.Show({"report", "--inline"}).rows.at(0).Text("name") == "inlined_loop");
  CHECK(lines.rows.at(0).Number("self_pct") > 90);
  CHECK(!shop.Show({"report", "--inline"}).Has("name", "unused_step"));
}

std::string NotesOnLines(const Workshop& shop) {
  return shop.Show({"report", "--by", "line"}).summary.Text("notes");
}

TEST_CASE("Lines and inlined functions come from every form of DWARF") {
  if (Lacks("ld.lld")) return;
  const std::string collecting = " -ffunction-sections -fPIE -pie -Wl,--gc-sections";
  const std::string build =
      GENERATE_COPY(as<std::string>(), "gcc -gdwarf-2", "gcc -gdwarf64 -g", "gcc -g -gz=zlib",
                    "gcc -g -gz=zlib-gnu", "gcc -g -gsplit-dwarf", "gcc -gdwarf-4 -gsplit-dwarf",
                    "clang -g -gsplit-dwarf", "gcc -g -flto", "gcc -g" + collecting,
                    "gcc -gdwarf-4" + collecting, "clang -g -fuse-ld=lld" + collecting);
  CAPTURE(build);
  const Workshop shop;
  shop.Shell(build + " -O1 -w -c lines.c;" + build + " -O1 lines.o -o program");
  shop.Record("./program");
  CheckLinesAreRight(shop);
}

TEST_CASE("Sections that are compressed with zstd give lines") {
  if (Lacks("an objcopy with zstd", "objcopy --help | grep zstd")) return;
  const Workshop shop;
  shop.Shell("gcc -O1 -g lines.c -o program; objcopy --compress-debug-sections=zstd program");
  shop.Record("./program");
  CheckLinesAreRight(shop);
}

TEST_CASE("Split DWARF that is packed is read, or a note says why not") {
  if (Lacks("dwp")) return;
  const Workshop shop;
  shop.Shell(
      "gcc -O1 -gdwarf-4 -gsplit-dwarf -c lines.c; gcc lines.o -o program; dwp -e program; rm "
      "lines.dwo");
  shop.Shell("LD_PRELOAD=" + LibraryPath() + " SAMPLER_OUTPUT=profile.json ./program");
  if (NotesOnLines(shop).find("this libdw can't read") == std::string::npos)
    CheckLinesAreRight(shop);
  shop.Shell("rm program.dwp");
  CHECK_THAT(NotesOnLines(shop), HasText("a .dwo file of its split DWARF is gone"));
}

TEST_CASE("What dwz has moved is read from the right file only") {
  if (Lacks("dwz")) return;
  const Workshop shop;
  // It moves nothing unless there is enough to share.
  const std::string gcc =
      "gcc -O1 -g -fno-eliminate-unused-debug-types -include pthread.h -include signal.h ";
  shop.Shell(gcc + "lines.c -o program; cp program twin; dwz -m common.debug program twin");
  shop.Shell(gcc + "twins.c -o other; cp other twin; dwz -m other.debug other twin");
  shop.Shell("readelf --sections --wide program | grep debugaltlink");
  shop.Shell("LD_PRELOAD=" + LibraryPath() + " SAMPLER_OUTPUT=profile.json ./program");
  CheckLinesAreRight(shop);
  shop.Shell("mv other.debug common.debug");
  CHECK_THAT(NotesOnLines(shop), HasText("its part common.debug is missing"));
}

TEST_CASE("A stripped program has the names in its .gnu_debugdata") {
  const Workshop shop;
  shop.Shell(
      "gcc -O1 lines.c -o program; objcopy --only-keep-debug program names; xz names;"
      "objcopy --strip-all --add-section .gnu_debugdata=names.xz program; rm names.xz");
  shop.Record("./program");
  CHECK(shop.Hottest() == "hot");
}

TEST_CASE("Debug files come from a debuginfod server, and only when one is named") {
  if (Lacks("libdebuginfod", "/sbin/ldconfig -p | grep libdebuginfod.so.1")) return;
  Workshop shop;
  shop.Shell(
      "gcc -O1 -g -Wl,--build-id=0x0123456789abcdef lines.c -o program; "
      "id=buildid/0123456789abcdef;"
      "mkdir -p $id; objcopy --only-keep-debug program $id/debuginfo; strip program");
  shop.Record("./program");
  CHECK(shop.Hottest().starts_with("program+0x"));

  std::optional<Child> server(std::in_place, Arguments{"python3", "debug_server.py"}, shop.options);
  const std::string url = server->WaitForOutput("\n");
  shop.options.env = {{"DEBUGINFOD_URLS", url.substr(0, url.find('\n'))},
                      {"DEBUGINFOD_CACHE_PATH", shop / "cache"},
                      {"no_proxy", "127.0.0.1"}};
  CHECK(shop.Hottest() == "hot");
  CheckLinesAreRight(shop);

  shop.Shell("rm -r cache; gcc -g twins.c -o buildid/*/debuginfo");
  CHECK(shop.Hottest().starts_with("program+0x"));
  CHECK_THAT(NotesOnLines(shop), HasText("was not used: its build id"));
}

}  // namespace
}  // namespace sampler::test
