// Stacks through code whose unwind tables are absent, empty or unusable.
#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

double CompleteSecondsAt(const Profile& profile, const std::string& tip) {
  return SecondsWhere(profile, [&](const SampleView& s) {
    return s.running() && s.complete() && s.path.ends_with(tip);
  });
}

TEST_CASE("Hand-written and generated frames have their true callers, and no others") {
  const std::string build =
      GENERATE("tableless", "tableless_empty", "tableless_debug_frame", "tableless_no_header");
  CAPTURE(build);
  const Profile profile = Recording({TestProgram(build), TestProgram("slow_init.so")}).profile();
  INFO(Outline(profile));
  for (const std::string tip :
       {"drive;pushes", "drive;under_stale_return", "drive;top_in_register", "drive;top_on_stack",
        "drive;jumps_into_loop", "drive;calls_back;callback", "drive;calls_helper;helper",
        "drive_generated;drive;[generated code]",
        "drive_generated;drive;[generated code];callback"}) {
    CAPTURE(tip);
    // Without a table, nothing says where `callback` put the register that `calls_back` needs.
    if (tip == "drive;calls_back;callback" && build != "tableless" && build != "tableless_empty")
      continue;
    CHECK(CompleteSecondsAt(profile, ";main;" + tip) > 0.06);
  }
  const double truly_in_decoy_s = CompleteSecondsAt(profile, ";main;decoy") +
                                  CompleteSecondsAt(profile, ";main;decoy;remember_return");
  CHECK(CpuSecondsUnder(profile, "decoy") == Approx(truly_in_decoy_s));
  CHECK(SecondsWhere(profile, [](const SampleView& s) {
          return s.running() && s.complete() && s.Under("main;dlopen");
        }) > 0.04);
}

TEST_CASE("A function without a table that never returns has its caller") {
  const Profile profile = Recording({TestProgram("tableless_debug_frame")}).profile();
  INFO(Outline(profile));
  CHECK(CompleteSecondsAt(profile, ";main;never_returns;drive;pushes") > 0.06);
}

TEST_CASE("Stacks are complete in the assembly of numeric and media libraries") {
  constexpr int kSkipStatus = 77;
  const std::string library = GENERATE("gmp", "openssl", "openblas", "x264");
  CAPTURE(library);
  const Recording run({TestProgram("numeric_libraries"), library});
  if (run.result.exit_code == kSkipStatus) return Skip(run.result.out);
  const Profile profile = run.profile();
  INFO(Outline(profile));
  const double sampled_s = CpuSeconds(profile) - CpuSecondsUnder(profile, "[unsampled]");
  CHECK(SecondsWhere(profile, [](const SampleView& s) {
          return s.running() && s.complete() && s.Under("main;drive");
        }) > 0.99 * sampled_s);
}

}  // namespace
}  // namespace sampler::test
