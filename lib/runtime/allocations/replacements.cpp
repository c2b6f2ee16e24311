#include "runtime/allocations/replacements.h"

#include <array>
#include <cstring>
#include <optional>

#include "runtime/allocations/countdown.h"
#include "runtime/allocations/traced_events.h"
#include "runtime/sampling/thread_record.h"

namespace sampler::runtime {
namespace {

// Five arguments are passed on, whatever they mean, and so serve every variant of a function.
using Word = std::uint64_t;
using Original = Word (*)(Word, Word, Word, Word, Word);
using Arguments = std::array<Word, kArgumentRegisters - 1>;

constinit thread_local AddressRange t_latest_sampled_block;

// From the moment that the countdown has run out until the original returns.
class DueSample {
 public:
  explicit DueSample(Word bytes)
      : bytes_(bytes), mean_gap_(t_countdown.Renew(bytes)), before_(t_countdown) {
    t_latest_sampled_block = {};
  }

  void Take(Address block) const {
    if (block == 0 || mean_gap_ == 0 || HadItsChanceInside(block) || !IsCollected(t_record)) return;
    t_latest_sampled_block = {block, block + bytes_};
    SendWithStack({.range = t_latest_sampled_block, .mean_gap = mean_gap_});
  }

 private:
  bool HadItsChanceInside(Address block) const {
    // The stubs change the countdown where the compiler can't see it.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (t_countdown.IsSameAs(before_)) return false;
    // If every block is sampled, we can tell one that the allocator took for itself.
    const AddressRange inner = t_latest_sampled_block;
    return mean_gap_ != kEveryAllocation || (inner.start <= block && block <= inner.end);
  }

  Word bytes_;
  Word mean_gap_;
  Countdown before_;
};

SAMPLER_CALLS_ORIGINAL Word OnSize(Word size, Word b, Word c, Word d, Word e, Original original) {
  const DueSample sample(size);
  const Word block = original(size, b, c, d, e);
  sample.Take(block);
  return block;
}

SAMPLER_CALLS_ORIGINAL Word OnAlignmentSize(Word alignment, Word size, Word c, Word d, Word e,
                                            Original original) {
  const DueSample sample(size);
  const Word block = original(alignment, size, c, d, e);
  sample.Take(block);
  return block;
}

SAMPLER_CALLS_ORIGINAL Word OnCountSize(Word count, Word size, Word c, Word d, Word e,
                                        Original original) {
  const DueSample sample(count * size);
  const Word block = original(count, size, c, d, e);
  sample.Take(block);
  return block;
}

SAMPLER_CALLS_ORIGINAL Word OnResultAlignmentSize(Word result, Word alignment, Word size, Word d,
                                                  Word e, Original original) {
  const DueSample sample(size);
  const Word error = original(result, alignment, size, d, e);
  if (static_cast<int>(error) == 0) sample.Take(*reinterpret_cast<const Address*>(result));
  return error;
}

// The death comes first: once the block is free, another thread may get its address.
Nanoseconds SendDeath(Address block) {
  if (!g_sampled_addresses.MayHold(block)) return 0;
  return SendWithoutStack({.range = {block, block}, .kind = HeapEvent::kDeath});
}

Word OnFree(Word block, Word b, Word c, Word d, Word e, Original original) {
  SendDeath(block);
  return original(block, b, c, d, e);
}

// The old block dies and a new one is born, even at the same address.
SAMPLER_CALLS_ORIGINAL Word Reallocate(Address old_block, Word bytes, bool is_due,
                                       const Arguments& arguments, Original original) {
  std::optional<DueSample> sample;
  if (is_due) sample.emplace(bytes);
  const Nanoseconds died_at = SendDeath(old_block);
  const auto [a, b, c, d, e] = arguments;
  const Address block = original(a, b, c, d, e);
  if (block == 0 && bytes != 0 && died_at != 0) {
    SendWithoutStack(
        {.range = {old_block, old_block}, .died_at = died_at, .kind = HeapEvent::kRevival});
  }
  if (sample) sample->Take(block);
  return block;
}

Word OnBlockSize(Word block, Word size, Word c, Word d, Word e, Original original) {
  const bool is_due = t_countdown.RunsOutBy(size);
  if (!is_due && !g_sampled_addresses.MayHold(block)) return original(block, size, c, d, e);
  return Reallocate(block, size, is_due, {block, size, c, d, e}, original);
}

Word OnBlockCountSize(Word block, Word count, Word size, Word d, Word e, Original original) {
  Word bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return original(block, count, size, d, e);
  return Reallocate(block, bytes, t_countdown.RunsOutBy(bytes), {block, count, size, d, e},
                    original);
}

template <bool kHasLength>
Word OnText(Word text, Word length, Word c, Word d, Word e, Original original) {
  const auto* letters = reinterpret_cast<const char*>(text);
  if (letters == nullptr) return original(text, length, c, d, e);
  const Word bytes = 1 + (kHasLength ? strnlen(letters, length) : std::strlen(letters));
  if (!t_countdown.RunsOutBy(bytes)) return original(text, length, c, d, e);
  return Reallocate(0, bytes, true, {text, length, c, d, e}, original);
}

Redirect WithCountdown(Redirect redirect, Shortcut::Kind kind, std::size_t argument) {
  redirect.shortcut = {kind, argument, &t_countdown.bytes_left};
  return redirect;
}

}  // namespace

Redirect RedirectAllocator(std::string_view symbol, AllocatorShape shape) {
  switch (shape) {
    case AllocatorShape::kSize:
      return WithCountdown(RedirectTo(symbol, OnSize), Shortcut::kCountDown, 0);
    case AllocatorShape::kAlignmentSize:
      return WithCountdown(RedirectTo(symbol, OnAlignmentSize), Shortcut::kCountDown, 1);
    case AllocatorShape::kCountSize:
      return WithCountdown(RedirectTo(symbol, OnCountSize), Shortcut::kCountDownProduct, 0);
    case AllocatorShape::kResultAlignmentSize:
      return WithCountdown(RedirectTo(symbol, OnResultAlignmentSize), Shortcut::kCountDown, 2);
    case AllocatorShape::kBlockSize:
      return RedirectTo(symbol, OnBlockSize);
    case AllocatorShape::kBlockCountSize:
      return RedirectTo(symbol, OnBlockCountSize);
    case AllocatorShape::kText:
      return RedirectTo(symbol, OnText<false>);
    case AllocatorShape::kTextLength:
      return RedirectTo(symbol, OnText<true>);
    case AllocatorShape::kFree:
      break;
  }
  Redirect redirect = RedirectTo(symbol, OnFree);
  redirect.shortcut = {Shortcut::kUnmarked, 0, g_sampled_addresses.marks()};
  return redirect;
}

}  // namespace sampler::runtime
