#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

double IncompleteCpuSeconds(const Profile& profile) {
  return CpuSecondsUnder(profile, "[incomplete]");
}

std::string LibcPath() {
  Dl_info libc{};
  REQUIRE(dladdr(dlsym(RTLD_DEFAULT, "getpid"), &libc) != 0);
  return libc.dli_fname;
}

TEST_CASE("Stacks are followed to their root through awkward frames") {
  struct Shape {
    std::string name;
    std::string outer;
    std::string inner;
  };
  const std::string build =
      GENERATE("stack_shapes", "stack_shapes_clang", "stack_shapes_o0", "stack_shapes_protected");
  const Shape shape =
      GENERATE(Shape{"sizes", "main;every_frame_size", "every_frame_size;leaf"},
               Shape{"register", "main;based_on_register", "based_on_register;leaf"},
               Shape{"realigned", "main;realigned", "realigned;leaf"},
               Shape{"no-table", "main;without_table", "without_table;leaf"},
               Shape{"signal", "main;raise_signal", "handler;leaf"},
               Shape{"signal-stack", "main;raise_signal", "handler;leaf"},
               Shape{"vdso", "main;read_clock", "clock_gettime"},
               Shape{"coroutine", "coroutine", "coroutine;leaf"});
  CAPTURE(build, shape.name);
  const Profile profile = Recording({TestProgram(build), shape.name}).profile();
  INFO(Outline(profile));
  CHECK(IncompleteCpuSeconds(profile) == 0);
  CHECK(SecondsWhere(profile, [&](const SampleView& s) {
          return s.running() && s.Under(shape.outer) && s.Under(shape.inner);
        }) > 0.1);
}

TEST_CASE("Stacks are followed through the loader's lazy binding") {
  const Profile profile =
      Recording({TestProgram("stack_shapes"), "libc"}, {.env = {{"LD_BIND_NOT", "1"}}}).profile();
  INFO(Outline(profile));
  CHECK(IncompleteCpuSeconds(profile) == 0);
  CHECK(SecondsWhere(profile, [](const SampleView& s) {
          return s.running() && s.Under("main;call_libc") && !s.Under("dirname");
        }) > 0.05);
}

TEST_CASE("A stack that can't be followed, or is too deep, says so") {
  const Arguments shape =
      GENERATE(Arguments{"opaque", ""}, Arguments{"garbage", ""}, Arguments{"recurse", "5000"});
  const Profile profile = Recording({TestProgram("stack_shapes"), shape[0], shape[1]}).profile();
  INFO(Outline(profile));
  CHECK(SecondsWhere(profile, [](const SampleView& s) {
          return s.running() && s.path.starts_with("[incomplete];") && s.Under("leaf");
        }) > 0.1);
  CHECK(SecondsWhere(profile,
                     [](const SampleView& s) { return s.complete() && s.Under("leaf"); }) == 0);
}

TEST_CASE("A stack of 2,000 frames is kept whole") {
  const Profile profile = Recording({TestProgram("stack_shapes"), "recurse", "1999"}).profile();
  std::string frames = "main";
  for (int i = 0; i < 2000; ++i) frames += ";recurse";
  CHECK(CpuSecondsUnder(profile, frames + ";leaf") > 0.1);
}

TEST_CASE("Libraries that take turns at one address keep their own names and rules") {
  const Profile profile = Recording({TestProgram("stack_shapes"), "plugins",
                                     TestProgram("plugin_a.so"), TestProgram("plugin_b.so")},
                                    {.env = {{"SAMPLER_HZ", "2000"}}})
                              .profile();
  INFO(Outline(profile));
  const double a_s = CpuSecondsUnder(profile, "main;swap_plugins;run_plugin;work_a");
  const double b_s = CpuSecondsUnder(profile, "main;swap_plugins;run_plugin;work_b");
  CHECK(a_s + b_s == Approx(0.4).epsilon(0.25));
  if (!HasNote(profile, "no-task-clock")) CHECK(a_s == Approx(b_s).epsilon(0.3));
  CHECK(IncompleteCpuSeconds(profile) < 0.005);
}

TEST_CASE("Names are demangled") {
  const Profile profile = Recording({TestProgram("named")}).profile();
  INFO(Outline(profile));
  for (const char* name : {"void geometry::Exported<double>(double)", "Hidden()", "f"}) {
    CHECK(CpuSecondsUnder(profile, std::string("main;") + name) > 0.05);
  }
}

TEST_CASE("A function without a symbol is named by its start, never by its neighbour") {
  const Profile profile = Recording({TestProgram("named_stripped")}).profile();
  INFO(Outline(profile));
  CHECK(CpuSecondsUnder(profile, "void geometry::Exported<double>(double)") ==
        Approx(0.1).margin(0.04));
  CHECK(CpuSecondsUnder(profile, "f") == Approx(0.1).margin(0.04));

  // Its two loops are one function, and that starts where the unwind table says.
  const auto hidden =
      std::find_if(profile.functions.begin(), profile.functions.end(), [&](const Function& f) {
        return !f.named && CpuSecondsUnder(profile, "main;" + f.name) > 0.15;
      });
  REQUIRE(hidden != profile.functions.end());
  const std::string start = hidden->name.substr(std::string("named_stripped+0x").size());
  CHECK(std::stoul(start, nullptr, 16) == hidden->offset);
  CHECK_THAT(Run({"readelf", "--debug-dump=frames", TestProgram("named_stripped")}).out,
             HasText("0" + start + ".."));
}

TEST_CASE("A program keeps its names when its file is removed during the run") {
  const TempFolder folder;
  std::filesystem::copy_file(TestProgram("named"), folder / "named");
  Child program({folder / "named"}, Preloaded({.folder = folder.path()}));
  REQUIRE(Eventually([&] {
    return std::filesystem::read_symlink("/proc/" + std::to_string(program.pid()) + "/exe") ==
           folder / "named";
  }));
  std::filesystem::remove(folder / "named");
  program.Wait();
  CHECK(CpuSecondsUnder(LoadProfile(folder.Find("sampler.*.json").at(0)), "main;f") > 0.05);
}

TEST_CASE("Debian's stripped programs have complete stacks") {
  const Arguments command = GENERATE(
      Arguments{"sqlite3", ":memory:",
                "create table t as with recursive n(i) as (select 1 union all select i+1 from n "
                "where i<300000) select i, hex(randomblob(8)) h from n; create index x on t(h);"},
      Arguments{"/usr/bin/python3", "-c",
                "import json,re,zlib\nfor i in range(40): zlib.compress(re.sub('1+','x',"
                "json.dumps(list(range(20000)))).encode())"},
      Arguments{"xz", "-T2", "--block-size=500000", "-c", LibcPath()});
  CAPTURE(command[0]);
  const Recording run(command, {.env = {{"SAMPLER_HZ", "5000"}}});
  REQUIRE(run.result.exit_code == 0);
  const View report = SamplerView({"report", run.file()});
  CHECK(report.summary.Number("samples") > 20);
  CHECK(report.summary.Number("complete_stacks_pct") >= 99.9);
}

}  // namespace
}  // namespace sampler::test
