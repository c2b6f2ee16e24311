// One thread's passes through one section.
//
// A start never closes anything: from inside, a pass that was left open looks like a recursion that
// the compiler has inlined. A stop closes the latest pass, unless its own frame began an earlier
// one and the later ones lie deeper in the stack: those were left open. So is all that remains when
// the thread ends.
//
// A signal handler may make whole passes at any point in here.
#pragma once

#include <atomic>

#include "runtime/arch/registers.h"
#include "runtime/counters/duration_meter.h"
#include "runtime/counters/section_names.h"
#include "runtime/counters/sheet.h"

namespace sampler::runtime {

// One call of a function.
struct Activation {
  Address frame = 0;
  Address return_address = 0;

  static Activation OfFrame(const void* frame) {
    return {AddressOf(frame),
            *reinterpret_cast<const Address*>(ReturnAddressInRecord(AddressOf(frame)))};
  }
  bool operator==(const Activation&) const = default;
};

class SectionTally {
 public:
  SectionId id = 0;
  const char* name = nullptr;
  DurationMeter meter;
  Counter untimed;  // Whole passes that the histogram lacks.
  Counter left_open;
  Counter unmatched_stops;

  [[gnu::always_inline]] void Start(const Activation& caller, SheetMemory& memory) {
    Pass* pass = latest_.load(std::memory_order_relaxed)->inner;
    if (pass == nullptr) [[unlikely]] {
      pass = MakeRoom(memory);
      if (pass == nullptr) return;
    }
    SetLatest(pass);
    pass->began_in = caller;
    pass->start = meter.Begin();
  }

  [[gnu::always_inline]] void Stop(const Activation& caller, Sheet& sheet) {
    Pass* pass = latest_.load(std::memory_order_relaxed);
    if (pass->began_in == caller && pass->unlisted == 0) [[likely]] {
      stops_where_it_starts_ = true;
    } else {
      pass = FindPassToStop(caller);
      if (pass == nullptr) return;
    }
    const Ticks length = meter.End(pass->start);
    if (sheet.passes.WasSampledSince(pass->start.time)) [[unlikely]] {
      AddSampled(*pass, length, sheet.passes);
    }
    SetLatest(pass->outer);
    if (meter.TryRecord(length)) [[likely]]
      return;
    if (!meter.Record(length, sheet.memory)) untimed.Increment();
  }

  // These two may also be called from outside the thread.
  std::int64_t CountOpenPasses() const;

  // Whether a sample taken now belongs to the section. If it is known to stop in the function that
  // starts it, a pass whose function has ended was left open, and takes no more samples.
  template <typename IsRunning>
  bool IsOpen(IsRunning is_running) const {
    const Pass* pass = latest_;
    if (pass == &outside_) return false;
    if (!stops_where_it_starts_ || stops_elsewhere_) return true;
    for (int i = 0; i < kLatestPassesTested && pass != &outside_; ++i, pass = pass->outer) {
      if (is_running(pass->began_in)) return true;
    }
    return pass != &outside_ && is_running(outside_.inner->began_in);
  }

 private:
  static constexpr int kLatestPassesTested = 4;

  // The open passes form a chain from `outside_` to `latest_`. Spare links follow.
  struct Pass {
    Activation began_in;
    PassStart start;
    Pass* outer = nullptr;
    Pass* inner = nullptr;
    std::int64_t unlisted = 0;  // Open passes right inside this one that gave up their links.
  };

  void SetLatest(Pass* pass) {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    latest_.store(pass, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  SAMPLER_SIGNAL_SAFE void AddSampled(const Pass& pass, Ticks length, SampledPasses& passes) const;
  SAMPLER_SIGNAL_SAFE Pass* MakeRoom(SheetMemory& memory);
  SAMPLER_SIGNAL_SAFE void RecycleMiddleLinks();
  SAMPLER_SIGNAL_SAFE Pass* FindPassToStop(const Activation& caller);

  Pass outside_;
  std::atomic<Pass*> latest_{&outside_};
  int links_ = 0;
  bool stops_where_it_starts_ = false;
  bool stops_elsewhere_ = false;
};

}  // namespace sampler::runtime
