// Times the sampling handler under 64 frames, beside a walk by libunwind's unw_step.
//
// All of it runs in one signal handler, again and again on the same stack, so the caches are warm.
// cost_bench shows what a sample costs a program, with cold caches and the kernel's part.
#define UNW_LOCAL_ONLY
#include <libunwind.h>

#include <algorithm>
#include <cstdio>

#include "runtime/sampling/record_pool.h"
#include "runtime/sampling/sample_handler.h"
#include "runtime/sampling/thread_life.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/sys/real_functions.h"
#include "runtime/unwind/libunwind_adapter.h"
#include "runtime/unwind/rule_compiler.h"

namespace sampler::runtime {
namespace {

constexpr int kFrames = 64;
constexpr int kFramesOutside = 6;  // From _start to main, and the two of raise.
constexpr int kRounds = 41;
constexpr int kRepeats = 200;

using Times = std::array<double, kRounds>;

struct Figures {
  Times walk_ns, handler_ns, libunwind_ns;
  std::size_t frames = 0;
  std::size_t libunwind_frames = 0;
};

Figures g_figures;

template <typename Job>
double NanosecondsFor(Job job) {
  const Nanoseconds start = Now();
  for (int i = 0; i < kRepeats; ++i) job();
  return static_cast<double>(Now() - start) / kRepeats;
}

void WalkByRules(const ucontext_t& context) {
  StackWalker walker(t_record->frames, t_record->stack);
  walker.Walk(RegistersOf(context));
  g_figures.frames = walker.frames().size();
}

void WalkByLibunwind(ucontext_t& context) {
  unw_cursor_t cursor;
  unw_init_local2(&cursor, &context, UNW_INIT_SIGNAL_FRAME);
  g_figures.libunwind_frames = 1;
  while (unw_step(&cursor) > 0) ++g_figures.libunwind_frames;
}

// The worst case for the ring: no frame is shared with the sample before.
void SampleAndDrain(ucontext_t& context) {
  siginfo_t info{};
  info.si_code = SI_TIMER;
  info.si_value.sival_ptr = &g_sampling;
  t_record->previous_depth = 0;
  TakeSample({SIGUSR1, &info, &context});
  t_record->ring.Pop(std::span(t_record->frames).first(t_record->ring.size()));
}

void MeasureAll(int /*signal*/, siginfo_t* /*info*/, void* interrupted) {
  ucontext_t& context = *static_cast<ucontext_t*>(interrupted);
  for (int round = 0; round < kRounds; ++round) {
    g_figures.walk_ns[round] = NanosecondsFor([&] { WalkByRules(context); });
    g_figures.handler_ns[round] = NanosecondsFor([&] { SampleAndDrain(context); });
    g_figures.libunwind_ns[round] = NanosecondsFor([&] { WalkByLibunwind(context); });
  }
}

// Each level is a function of its own, with a rule of its own.
template <int kLevels>
[[gnu::noinline]] int RaiseBelow() {
  volatile int level = kLevels;
  if constexpr (kLevels > 1) {
    return RaiseBelow<kLevels - 1>() + level;
  } else {
    return raise(SIGUSR1) + level;
  }
}

void AttachWithoutTimer() {
  FindRealClock();
  PrepareToFindLoadedObjects();
  FindUnmarkedRoots();
  PrepareThreadSampling(false);
  g_sampling.tick = KernelTick();
  g_sampling.timer_period = KernelTick();
  AttachCurrentThread();
  t_record->timer.Close();
  g_sampling.recording = true;
}

double Median(Times times) {
  std::ranges::sort(times);
  return times[kRounds / 2];
}

void Print(const Figures& figures) {
  const double rule_ns = Median(figures.walk_ns) / static_cast<double>(figures.frames);
  const double step_ns =
      Median(figures.libunwind_ns) / static_cast<double>(figures.libunwind_frames);
  std::printf("cached rules   %7.1f ns a frame (%zu frames)\n", rule_ns, figures.frames);
  std::printf("unw_step       %7.1f ns a frame (%zu frames), %.0f times as long\n", step_ns,
              figures.libunwind_frames, step_ns / rule_ns);
  std::printf("whole handler  %7.0f ns\n", Median(figures.handler_ns));
}

}  // namespace
}  // namespace sampler::runtime

int main() {
  using namespace sampler::runtime;  // NOLINT(google-build-using-namespace)
  if (const std::optional<std::string> problem = LoadLibunwind()) {
    std::fprintf(stderr, "handler_bench: %s\n", problem->c_str());
    return 1;
  }
  AttachWithoutTimer();
  struct sigaction action {};
  action.sa_sigaction = MeasureAll;
  action.sa_flags = SA_SIGINFO;
  sigfillset(&action.sa_mask);
  sigaction(SIGUSR1, &action, nullptr);
  RaiseBelow<kFrames - kFramesOutside>();
  Print(g_figures);
}
