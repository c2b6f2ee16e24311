#include "analysis/html/page_tables.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "analysis/filter/thread_accounting.h"
#include "analysis/filter/time_window.h"
#include "analysis/profile/frames.h"
#include "analysis/profile/heap_blocks.h"
#include "analysis/profile/origins.h"
#include "analysis/profile/thread_state.h"

namespace sampler {
namespace {

using Numbers = std::vector<std::int64_t>;

template <typename Number>
PageData PackedAs(std::string id, const Numbers& numbers) {
  const std::vector<Number> narrowed(numbers.begin(), numbers.end());
  const auto* bytes = reinterpret_cast<const char*>(narrowed.data());
  return {std::move(id), {bytes, bytes + narrowed.size() * sizeof(Number)}, sizeof(Number)};
}

// In the narrowest of JavaScript's typed arrays that holds them.
PageData Packed(std::string id, const Numbers& numbers) {
  std::int64_t farthest = 0;
  for (const std::int64_t number : numbers) farthest = std::max({farthest, number, -number});
  if (std::in_range<std::int8_t>(farthest)) return PackedAs<std::int8_t>(std::move(id), numbers);
  if (std::in_range<std::int16_t>(farthest)) return PackedAs<std::int16_t>(std::move(id), numbers);
  if (std::in_range<std::int32_t>(farthest)) return PackedAs<std::int32_t>(std::move(id), numbers);
  return PackedAs<double>(std::move(id), numbers);
}

// Writes a table's columns, with its rows sorted.
template <typename Row>
class TablePacker {
 public:
  TablePacker(const char* name, const std::vector<Row>& rows, const auto& key_of_row,
              std::vector<PageData>& data)
      : name_(name), rows_(rows), order_(rows.size()), data_(data) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, key_of_row);
  }

  const Numbers& order() const { return order_; }

  void Add(const char* column, const Numbers& numbers) {
    data_.push_back(Packed(name_ + "." + column, numbers));
  }

  // Asks for the rows in their order.
  void Compute(const char* column, const std::function<std::int64_t(Index row)>& number_of) {
    Numbers numbers(order_.size());
    std::ranges::transform(order_, numbers.begin(), number_of);
    Add(column, numbers);
  }

  template <typename Member>
  void Copy(const char* column, Member Row::*member) {
    Compute(column, [&](Index row) { return static_cast<std::int64_t>(rows_[row].*member); });
  }

 private:
  std::string name_;
  const std::vector<Row>& rows_;
  Numbers order_;
  std::vector<PageData>& data_;
};

// A lock is known by its waiter's innermost frames, of which `sampler locks` sees no inlined one.
std::vector<const LockKind*> LockKindsWithoutInlining(Profile profile) {
  FoldInlinedFrames(profile);
  return LockKindsOfSamples(profile);
}

}  // namespace

void AddSpareSamples(Profile& profile) {
  absl::flat_hash_map<std::tuple<Index, Index, ThreadState>, Nanoseconds> sampled_ns;
  for (const Sample& sample : profile.samples) {
    sampled_ns[{sample.thread, sample.phase, sample.state}] += sample.duration_ns;
  }
  Ref<Stack> unsampled = kNone;
  for (const ThreadTotals& totals : profile.thread_totals) {
    for (const ThreadState state : kThreadStates) {
      if (sampled_ns[{totals.thread, totals.phase, state}] >= TimeInState(totals, state)) continue;
      if (unsampled == kNone) unsampled = UnsampledStack(profile);
      profile.samples.push_back({.thread = totals.thread,
                                 .phase = totals.phase,
                                 .stack = unsampled,
                                 .state = state,
                                 .count = 0});
    }
  }
}

// In order of thread and time, and with each start counted from the end of the row before, most
// columns repeat themselves and so compress well.
void PackSamples(const Profile& profile, std::vector<const LockKind*>& lock_kinds,
                 std::vector<PageData>& data) {
  const std::vector<Sample>& samples = profile.samples;
  const std::vector<Nanoseconds> offsets = OffsetsInRun(profile);
  std::vector<TimeSpan> spans;
  spans.reserve(samples.size());
  for (const Sample& sample : samples) spans.push_back(SpanOf(profile, sample));
  const auto thread_and_time = [&](std::int64_t row) {
    return std::pair<Index, Nanoseconds>(samples[row].thread, spans[row].start_ns);
  };

  TablePacker table("samples", samples, thread_and_time, data);
  table.Copy("thread", &Sample::thread);
  table.Copy("phase", &Sample::phase);
  table.Copy("stack", &Sample::stack);
  table.Copy("state", &Sample::state);
  table.Copy("core", &Sample::core);
  table.Copy("wait", &Sample::wait);
  table.Copy("sectionSet", &Sample::section_set);
  table.Copy("durationNs", &Sample::duration_ns);
  table.Compute("isPlaced", [&](Index row) { return samples[row].count > 0; });
  table.Compute("side", [&](Index row) { return static_cast<int>(SideOf(profile, samples[row])); });
  table.Compute("gapNs", [&, end_ns = Nanoseconds{0}](Index row) mutable {
    const Nanoseconds offset_ns = offsets[profile.threads[samples[row].thread].process];
    return offset_ns + spans[row].start_ns - std::exchange(end_ns, offset_ns + spans[row].end_ns);
  });
  table.Compute("slackNs",
                [&](Index row) { return spans[row].length_ns() - samples[row].duration_ns; });
  table.Compute("leastSpanNs", [&](Index row) {
    Sample emptied = samples[row];
    emptied.duration_ns = 0;
    return SpanOf(profile, emptied).length_ns();
  });
  const std::vector<const LockKind*> kinds = LockKindsWithoutInlining(profile);
  table.Compute("lockKind", [&](Index row) -> std::int64_t {
    if (kinds[row] == nullptr) return kNone;
    if (std::ranges::count(lock_kinds, kinds[row]) == 0) lock_kinds.push_back(kinds[row]);
    return std::ranges::find(lock_kinds, kinds[row]) - lock_kinds.begin();
  });
}

void PackHeapBlocks(const Profile& profile, std::vector<PageData>& data) {
  const std::vector<HeapBlock>& blocks = profile.heap_blocks;
  const std::vector<Nanoseconds> offsets = OffsetsInRun(profile);
  const auto start_ns = [&](std::int64_t row) {
    return offsets[profile.phases[blocks[row].phase].process] + StartOfLife(profile, blocks[row]);
  };
  const auto life_ns = [&](std::int64_t row) -> Nanoseconds {
    if (blocks[row].freed_ns == 0) return kNone;
    return std::max<Nanoseconds>(blocks[row].freed_ns - StartOfLife(profile, blocks[row]), 0);
  };

  TablePacker table("blocks", blocks, start_ns, data);
  table.Copy("thread", &HeapBlock::thread);
  table.Copy("phase", &HeapBlock::phase);
  table.Copy("stack", &HeapBlock::stack);
  table.Copy("core", &HeapBlock::core);
  table.Copy("sectionSet", &HeapBlock::section_set);
  table.Copy("size", &HeapBlock::size);
  table.Copy("bytes", &HeapBlock::bytes);
  table.Copy("count", &HeapBlock::count);
  table.Copy("samples", &HeapBlock::samples);
  table.Copy("isHeldOver", &HeapBlock::held_over);
  table.Copy("isMapping", &HeapBlock::mapping);
  table.Compute("startNs", start_ns);
  table.Compute("lifeNs", life_ns);
  table.Compute("ageNs",
                [&](Index row) { return StartOfLife(profile, blocks[row]) - blocks[row].born_ns; });

  const Numbers& order = table.order();
  Numbers by_death;
  for (std::int64_t place = 0; place < std::ssize(order); ++place) {
    if (life_ns(order[place]) > 0) by_death.push_back(place);
  }
  std::ranges::stable_sort(by_death, {}, [&](std::int64_t place) {
    return start_ns(order[place]) + life_ns(order[place]);
  });
  table.Add("byDeath", by_death);
}

}  // namespace sampler
