// A measure is a way to weigh a profile. Views, filters, diffs, exports and the page take any, and
// know none by name. A new one is a file in this folder and a line in measures.cpp.
//
//   measure.weigh(profile, [&](const Sample& where, Weight weight) { sums[where.stack] += weight;
//   });
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "analysis/profile/stacks.h"
#include "analysis/profile/thread_state.h"
#include "analysis/render/sheet.h"

namespace sampler {

// What a weight counts, and how the views show it.
struct Unit {
  std::string_view name;    // As pprof and speedscope spell it.
  std::string_view symbol;  // "ns"
  const char* noun;         // In a sentence: "time".
  const char* suffix;       // Of a key such as "self_s".
  const char* key;          // Of an amount that stands alone.
  Kind kind;
  double per_number = 1;  // The weight that a 1 in JSON or CSV stands for.
};

inline constexpr Unit kTime{"nanoseconds", "ns", "time", "_s", "time_s", Kind::kSeconds, 1e9};
inline constexpr Unit kBytes{"bytes", "bytes", "memory", "_bytes", "bytes", Kind::kBytes};
inline constexpr Unit kNumber{"count", "count", "count", "_count", "count", Kind::kCount};

// `where` gives the stack, thread, phase and time of a weight, and the observations behind it. It
// need not be a row of profile.samples.
using TakeWeight = std::function<void(const Sample& where, Weight weight)>;

// The part of a profile that a measure can't judge, and so leaves out.
struct Blindness {
  double percent = 0;
  std::string note;  // Empty if it is too little to mention.
};

// How far chance may have moved the weights of a measure whose samples weigh unequally.
struct SamplingError {
  std::vector<double> variance_by_stack;
  double least_variance = 0;  // Of any sum: a sample may have been missed.
  double deviations = 0;      // The truth is within this many, 19 times in 20. 0 if all is exact.
  double sample_weight = 1;   // The variance of a sum is at most about this many times the sum.

  double Of(double variance) const;
  double OfWhole() const;
};

// A column of pprof's format.
struct SampleType {
  const char* name;
  const Unit* unit;
  void (*weigh)(const Profile& profile, const TakeWeight& take);
};

struct Measure {
  const char* name;    // What --measure takes.
  const char* title;   // In a sentence: "CPU time".
  const char* family;  // A format with several columns holds a whole family.
  const Unit* unit;
  // Yields the weights, none negative, of a profile that the filters have cut to a selection.
  void (*weigh)(const Profile& profile, const TakeWeight& take);
  // It is what stands at one moment of each process, as live bytes are. The parts of a run then
  // don't add up to the whole, and only `weigh` knows the figure for a part.
  bool is_level = false;
  // Set if it is just the time that threads spent in these states, which the kernel accounts for.
  std::span<const ThreadState> states;
  const Measure* with_waiting = nullptr;  // To recommend where waiting would go unseen.
  std::optional<CpuSide> side;            // Set if it is only this part of the running time.
  Blindness (*blindness)(const Profile& profile) = [](const Profile&) { return Blindness(); };
  bool is_peak = false;  // A level whose moment any filter may move.
  bool (*is_recorded)(const Profile& profile) = [](const Profile&) { return true; };
  SamplingError (*error)(const Profile& profile) = nullptr;
  std::span<const SampleType> sample_types;  // If pprof has names of its own for the family.

  bool CountsWaiting() const;

  double Number(Weight weight) const { return static_cast<double>(weight) / unit->per_number; }
  Value Cell(Weight weight) const { return unit == &kTime ? Value(Number(weight)) : weight; }
  Column ColumnOf(const std::string& stem) const { return {stem + unit->suffix, unit->kind}; }
  Field FieldOf(const std::string& stem, Value value) const;
  Field NameField() const { return {"clock", Kind::kText, name}; }
  std::string Text(Weight weight) const { return NumberText(Number(weight)); }
  std::string TitledText(Weight weight) const;  // "1.2s of CPU time", "12 allocations"
  std::string NumberText(double number) const;
};

// The first is the default.
std::span<const Measure* const> AllMeasures();
std::vector<const Measure*> FamilyOf(const Measure& measure);

Weight WeighAll(const Profile& profile, const Measure& measure);

// For each stack, the weight of exactly that stack.
std::vector<Weight> SelfByStack(const Profile& profile, const Measure& measure);

// By each stack's innermost function.
std::vector<Weight> SumByLeaf(const Profile& profile, const std::vector<Weight>& by_stack);

// For each thread. It is the kernel's figure if there is one, since short threads share samples.
std::vector<Weight> WeightByThread(const Profile& profile, const Measure& measure);

}  // namespace sampler
