// The regions and barriers of GCC's OpenMP runtime, which spins and makes its own futex calls.
#include <optional>
#include <utility>

#include "runtime/sampling/path_runner.h"
#include "runtime/wakers/families.h"

namespace sampler::runtime {
namespace {

using Body = void (*)(void*);

// On the stack of the thread that starts it. Its address is the key of its last barrier.
struct Region {
  Body body;
  void* data;
  const ThreadRecord* starter = t_record;
  Handoff start;
  std::optional<HandoffWait> starters_wait;
};

struct Membership {
  const Region* region = nullptr;
  unsigned barriers = 0;  // All threads of a team pass the same ones.
};
constinit thread_local Membership t_membership;

void JoinTeam(const Region& region) {
  ThreadRecord* record = RecordForPath();
  PathRunner runner(record);
  // A thread that was made for this region has a later token.
  if (runner && region.start.time > record->path.position.taken_at) runner.Take(region.start);
}

void RunBody(void* argument) {
  Region& region = *static_cast<Region*>(argument);
  const bool is_starter = t_record != nullptr && t_record == region.starter;
  if (!is_starter) JoinTeam(region);
  const Membership outer = std::exchange(t_membership, {&region});
  region.body(region.data);
  t_membership = outer;
  if (is_starter) {
    region.starters_wait.emplace();
  } else {
    Offer(AddressOf(&region));
  }
}

void RunRegion(Body body, void* data, const auto& start_team) {
  Region region{body, data};
  if (PathRunner runner{RecordForPath()}) region.start = runner.Give();
  start_team(&region);
  if (!region.starters_wait) return;
  region.starters_wait->Consider(AddressOf(&region));
  region.starters_wait->End(WaitEnd::kWoken);
}

template <typename... Rest>
struct Regions {
  static void Start(Body body, void* data, Rest... rest, void (*original)(Body, void*, Rest...)) {
    RunRegion(body, data, [&](Region* region) { original(RunBody, region, rest...); });
  }
};

// A region that is one loop has so many arguments that none is left for the original.
template <int kWhich, typename... Rest>
struct LoopRegions {
  static inline constinit Address original = 0;

  static void Start(Body body, void* data, Rest... rest) {
    const auto start = reinterpret_cast<void (*)(Body, void*, Rest...)>(original);
    RunRegion(body, data, [&](Region* region) { start(RunBody, region, rest...); });
  }
  static void Follow(std::string_view symbol) {
    FollowInLibgomp(RedirectTo(symbol, Start, original));
  }
};

void AwaitTeam(void (*original)()) {
  if (t_membership.region == nullptr) return original();
  HandoffWait wait =
      ArriveAtBarrier(KeyOfRound(AddressOf(t_membership.region), t_membership.barriers++));
  original();
  wait.End(WaitEnd::kWoken);
}

}  // namespace

void FollowOpenMp() {
  FollowInLibgomp(RedirectTo("GOMP_parallel", Regions<unsigned, unsigned>::Start));
  FollowInLibgomp(
      RedirectTo("GOMP_parallel_sections", Regions<unsigned, unsigned, unsigned>::Start));
  // Their "nonmonotonic" forms are other names for the same code.
  LoopRegions<0, unsigned, long, long, long, long, unsigned>::Follow("GOMP_parallel_loop_dynamic");
  LoopRegions<1, unsigned, long, long, long, long, unsigned>::Follow("GOMP_parallel_loop_guided");
  LoopRegions<2, unsigned, long, long, long, unsigned>::Follow("GOMP_parallel_loop_runtime");
  for (const char* barrier : {"GOMP_barrier", "GOMP_loop_end", "GOMP_sections_end"}) {
    FollowInLibgomp(RedirectTo(barrier, AwaitTeam));
  }
}

}  // namespace sampler::runtime
