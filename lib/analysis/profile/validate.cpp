#include "analysis/profile/validate.h"

#include <absl/container/flat_hash_set.h>

#include <array>
#include <utility>

#include "analysis/profile/references.h"
#include "analysis/profile/size_limits.h"

namespace sampler {
namespace {

// Holds each number of the model to its rule in the description. Each Check is false at the first
// fault.
class RuleChecker {
 public:
  static absl::Status Run(const Profile& profile) {
    RuleChecker checker(profile);
    if (checker.Check(profile, {})) return absl::OkStatus();
    return Error(checker.fault_.substr(1));
  }

 private:
  explicit RuleChecker(const Profile& profile) : profile_(profile) {}

  bool Check(const std::string& /*text*/, const Rule& /*rule*/) { return true; }
  bool Check(bool /*value*/, const Rule& /*rule*/) { return true; }
  bool Check(ThreadState /*state*/, const Rule& /*rule*/) { return true; }
  bool Check(std::uint64_t /*offset*/, const Rule& /*rule*/) { return true; }
  bool Check(double number, const Rule& /*rule*/) { return number >= 0 || Fail(" is negative"); }

  bool Check(std::signed_integral auto number, const Rule& rule) {
    return CheckNumber(number, rule);
  }

  bool Check(const std::optional<std::int64_t>& number, const Rule& rule) {
    return !number || CheckNumber(*number, rule);
  }

  bool Check(const EventCounts& counts, const Rule& rule) {
    for (const auto& [name, count] : counts) {
      if (!CheckNumber(count, rule)) return Fail("." + name);
    }
    return true;
  }

  bool Check(const DurationBucket& bucket, const Rule& /*rule*/) {
    if (bucket.low_ns > bucket.high_ns) return Fail(" ends before it starts");
    return CheckNumber(bucket.low_ns, {}) && CheckNumber(bucket.high_ns, {}) &&
           CheckNumber(bucket.count, kSummed);
  }

  template <typename Item>
  bool Check(const std::vector<Item>& items, const Rule& rule) {
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (!Check(items[index], rule)) return Fail(absl::StrCat("[", index, "]"));
    }
    return true;
  }

  template <typename Row>
  bool Check(Ref<Row> row, const Rule& /*rule*/) {
    const std::int64_t size = std::ssize(TableOf<Row>(profile_));
    return (row >= 0 && row < size) || FailOutside(row, kTableOf<Row>.key, size);
  }

  template <Described Row>
  bool Check(const Row& row, const Rule& /*rule*/) {
    bool good = true;
    static const Row kDefaults;
    ForEachField<Row>([&]<typename Type>(const FieldInfo<Row, Type>& field) {
      const Type& value = row.*field.member;
      if constexpr (std::same_as<Row, Profile>) table_sum_ = 0;
      if constexpr (std::same_as<Type, Index> || kIsRef<Type>) {
        if (value == kNone && kDefaults.*field.member == kNone) return;
      }
      good = good && (Check(value, field.rule) || FailIn(field.key));
    });
    if constexpr (requires { row.end_ns; }) {
      good = good && (row.start_ns <= row.end_ns || Fail(" ends before it starts"));
    }
    return good;
  }

  bool CheckNumber(std::int64_t number, const Rule& rule) {
    if (number < 0 || number > kMaxQuantity) return FailOutOfRange(number);
    if (rule.summed) table_sum_ += number;
    return table_sum_ <= kMaxQuantity || Fail(" makes its table's sum too large");
  }

  [[gnu::cold]] bool FailOutOfRange(std::int64_t number) {
    return Fail(absl::StrCat(number < 0 ? " is negative (" : " is too large (", number, ")"));
  }

  [[gnu::cold]] bool FailOutside(Index row, std::string_view table, std::int64_t size) {
    return Fail(absl::StrCat(" is ", row, ", but ", std::string(table), " has ", size,
                             size == 1 ? " entry" : " entries"));
  }

  [[gnu::cold]] bool FailIn(std::string_view key) { return Fail("." + std::string(key)); }

  // The message grows outward from the fault.
  [[gnu::cold]] bool Fail(std::string_view prefix) {
    fault_.insert(0, prefix);
    return false;
  }

  const Profile& profile_;
  std::int64_t table_sum_ = 0;
  std::string fault_;
};

absl::Status CheckStackTree(const Profile& profile) {
  std::vector<std::int32_t> depths;
  depths.reserve(profile.stacks.size());
  for (const Stack& stack : profile.stacks) {
    const Index parent = stack.parent;
    if (std::cmp_greater_equal(parent, depths.size())) {
      return Error("stacks[", depths.size(), "].parent is ", parent,
                   ", but a parent must come before its child");
    }
    depths.push_back(parent == kNone ? 1 : depths[parent] + 1);
    if (depths.back() > kMaxStackFrames) {
      return Error("a stack is deeper than the limit of ", kMaxStackFrames, " frames");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckTotalsAreDistinct(const Profile& profile) {
  absl::flat_hash_set<std::pair<Index, Index>> seen;
  for (const ThreadTotals& totals : profile.thread_totals) {
    if (seen.emplace(totals.thread, totals.phase).second) continue;
    return Error("thread_totals[", seen.size(), "] repeats the thread and phase of an earlier row");
  }
  return absl::OkStatus();
}

absl::Status CheckSamplesMatchTotals(const Profile& profile) {
  constexpr std::array kStateNames = {"running", "ready", "blocked"};
  using ByState = std::array<Nanoseconds, kStateNames.size()>;
  std::vector<ByState> sampled(profile.phases.size());
  std::vector<ByState> accounted(profile.phases.size());
  for (const Sample& sample : profile.samples) {
    sampled[sample.phase][static_cast<int>(sample.state)] += sample.duration_ns;
  }
  for (const ThreadTotals& totals : profile.thread_totals) {
    auto& [running, ready, blocked] = accounted[totals.phase];
    running += totals.cpu_ns();
    ready += totals.ready_ns;
    blocked += totals.blocked_ns;
  }
  for (std::size_t phase = 0; phase < profile.phases.size(); ++phase) {
    for (std::size_t state = 0; state < kStateNames.size(); ++state) {
      if (sampled[phase][state] == accounted[phase][state]) continue;
      return Error("the ", kStateNames[state], " samples of phase ", profile.phases[phase].number,
                   " add up to ", sampled[phase][state], " ns, but thread_totals has ",
                   accounted[phase][state], " ns");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateStructure(const Profile& profile) {
  if (profile.processes.empty()) return Error("processes is empty");
  SAMPLER_RETURN_IF_ERROR(RuleChecker::Run(profile));
  return CheckStackTree(profile);
}

absl::Status Validate(const Profile& profile) {
  SAMPLER_RETURN_IF_ERROR(ValidateStructure(profile));
  SAMPLER_RETURN_IF_ERROR(CheckTotalsAreDistinct(profile));
  return CheckSamplesMatchTotals(profile);
}

}  // namespace sampler
