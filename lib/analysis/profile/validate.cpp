#include "analysis/profile/validate.h"

#include <absl/container/flat_hash_set.h>

#include <array>
#include <utility>

#include "analysis/profile/fields.h"
#include "analysis/profile/size_limits.h"

namespace sampler {
namespace {

// Holds each number of the model to its rule in fields.h. Each Check is false at the first fault.
class RuleChecker {
 public:
  static absl::Status Run(const Profile& profile) {
    RuleChecker checker;
    fields::ForEach(fields::Of<Profile>{}, [&](const char* name, auto member, fields::Rule) {
      checker.sizes_[name] = static_cast<std::int64_t>((profile.*member).size());
    });
    if (checker.Check(profile, {})) return absl::OkStatus();
    return Error(checker.fault_.substr(1));
  }

 private:
  bool Check(const std::string& /*text*/, const fields::Rule& /*rule*/) { return true; }
  bool Check(bool /*value*/, const fields::Rule& /*rule*/) { return true; }
  bool Check(ThreadState /*state*/, const fields::Rule& /*rule*/) { return true; }
  bool Check(std::uint64_t /*offset*/, const fields::Rule& /*rule*/) { return true; }
  bool Check(double number, const fields::Rule& /*rule*/) {
    return number >= 0 || Fail(" is negative");
  }

  bool Check(std::signed_integral auto number, const fields::Rule& rule) {
    return CheckNumber(number, rule);
  }

  bool Check(const std::optional<std::int64_t>& number, const fields::Rule& rule) {
    return !number || CheckNumber(*number, rule);
  }

  bool Check(const std::map<std::string, std::int64_t>& counts, const fields::Rule& rule) {
    for (const auto& [name, count] : counts) {
      if (!CheckNumber(count, rule)) return Fail("." + name);
    }
    return true;
  }

  bool Check(const Durations::Bucket& bucket, const fields::Rule& /*rule*/) {
    if (bucket.low_ns > bucket.high_ns) return Fail(" ends before it starts");
    return CheckNumber(bucket.low_ns, {}) && CheckNumber(bucket.high_ns, {}) &&
           CheckNumber(bucket.count, fields::kAmount);
  }

  template <typename Item>
  bool Check(const std::vector<Item>& items, const fields::Rule& rule) {
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (!Check(items[index], rule)) return Fail(absl::StrCat("[", index, "]"));
    }
    return true;
  }

  template <typename Row>
  requires std::is_class_v<Row>
  bool Check(const Row& row, const fields::Rule& /*rule*/) {
    bool good = true;
    fields::ForEach(fields::Of<Row>{}, [&](const char* key, auto member, const fields::Rule& rule) {
      if constexpr (std::same_as<Row, Profile>) table_sum_ = 0;
      good = good && (Check(row.*member, rule) || Fail(absl::StrCat(".", key)));
    });
    if constexpr (requires { row.end_ns; }) {
      good = good && (row.start_ns <= row.end_ns || Fail(" ends before it starts"));
    }
    return good;
  }

  bool CheckNumber(std::int64_t number, const fields::Rule& rule) {
    if (number == kNone && rule.may_be_none) return true;
    if (!rule.table.empty()) {
      const std::int64_t size = sizes_[rule.table];
      if (number >= 0 && number < size) return true;
      return Fail(absl::StrCat(" is ", number, ", but ", std::string(rule.table), " has ", size,
                               size == 1 ? " entry" : " entries"));
    }
    if (number < 0) return Fail(absl::StrCat(" is negative (", number, ")"));
    if (number > kMaxQuantity) return Fail(absl::StrCat(" is too large (", number, ")"));
    if (rule.summed) table_sum_ += number;
    return table_sum_ <= kMaxQuantity || Fail(" makes its table's sum too large");
  }

  // The message grows outward from the fault.
  bool Fail(const std::string& prefix) {
    fault_.insert(0, prefix);
    return false;
  }

  std::map<std::string_view, std::int64_t> sizes_;
  std::int64_t table_sum_ = 0;
  std::string fault_;
};

absl::Status CheckStackTree(const Profile& profile) {
  std::vector<std::int32_t> depths;
  depths.reserve(profile.stacks.size());
  for (const Stack& stack : profile.stacks) {
    if (std::cmp_greater_equal(stack.parent, depths.size())) {
      return Error("stacks[", depths.size(), "].parent is ", stack.parent,
                   ", but a parent must come before its child");
    }
    depths.push_back(stack.parent == kNone ? 1 : depths[stack.parent] + 1);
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
