#include "analysis/views/run/path_stages.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "analysis/profile/stacks.h"
#include "analysis/render/sheet.h"
#include "analysis/views/run/system_code.h"

namespace sampler {
namespace {

constexpr double kLeastLimitPct = 50;
constexpr double kLeastBlockedPct = 10;
constexpr std::size_t kMostWaiters = 3;

using Votes = std::map<Index, Nanoseconds>;

Index Winner(const Votes& votes) {
  const auto best = std::ranges::max_element(votes, {}, &Votes::value_type::second);
  return best == votes.end() ? kNone : best->first;
}

struct Stage {
  std::string name;
  std::int64_t threads = 0;
  Nanoseconds cpu_ns = 0;
  Nanoseconds blocked_ns = 0;
  Nanoseconds life_ns = 0;
  Nanoseconds path_ns = 0;
  Index busiest_function = kNone;
  Votes path_functions;
  Votes wakers;
};

class StageFinder {
 public:
  explicit StageFinder(const Profile& profile) : profile_(profile) {
    FindOwnFunctions();
    GroupThreads();
    for (const ThreadTotals& totals : profile.thread_totals) {
      Stage& stage = stages_[stage_of_[totals.thread]];
      stage.cpu_ns += totals.cpu_ns();
      stage.blocked_ns += totals.blocked_ns;
      stage.life_ns += totals.wall_ns();
    }
    for (const PathPiece& piece : profile.critical_path) {
      Stage& stage = stages_[stage_of_[piece.thread]];
      stage.path_ns += piece.duration_ns;
      stage.path_functions[own_function_[piece.stack]] += piece.duration_ns;
      path_ns_ += piece.duration_ns;
    }
    CountWakers();
  }

  std::optional<PathLimit> Find() {
    if (std::ranges::count_if(stages_, [](const Stage& one) { return one.threads > 0; }) < 2) {
      return std::nullopt;
    }
    const auto limit = std::ranges::max_element(stages_, {}, &Stage::path_ns);
    const double percent = Percent(limit->path_ns, path_ns_);
    if (percent < kLeastLimitPct) return std::nullopt;
    PathLimit found{Describe(*limit, Winner(limit->path_functions), percent)};

    std::vector<const Stage*> waiters;
    for (const Stage& stage : stages_) {
      const bool waits = Percent(stage.blocked_ns, stage.life_ns) >= kLeastBlockedPct;
      if (waits && Winner(stage.wakers) == limit - stages_.begin()) waiters.push_back(&stage);
    }
    std::ranges::stable_sort(waiters, std::greater(), &Stage::cpu_ns);
    waiters.resize(std::min(waiters.size(), kMostWaiters));
    for (const Stage* stage : waiters) {
      found.waiters.push_back(
          Describe(*stage, stage->busiest_function, Percent(stage->blocked_ns, stage->life_ns)));
    }
    return found;
  }

 private:
  // For each stack, its innermost function that is not the C library's.
  void FindOwnFunctions() {
    const std::vector<bool> is_system = SystemFunctions(profile_);
    for (Ref<Stack> stack = 0; stack < std::ssize(profile_.stacks); ++stack) {
      const Index function = LeafFunction(profile_, stack);
      const Index parent = profile_.stacks[stack].parent;
      const bool has_own_caller = parent != kNone && !is_system[own_function_[parent]];
      own_function_.push_back(is_system[function] && has_own_caller ? own_function_[parent]
                                                                    : function);
    }
  }

  void GroupThreads() {
    std::vector<Votes> running(profile_.threads.size());
    std::vector<Votes> waiting(profile_.threads.size());
    for (const Sample& sample : profile_.samples) {
      if (sample.count == 0) continue;
      Votes& votes = (sample.state == ThreadState::kRunning ? running : waiting)[sample.thread];
      votes[own_function_[sample.stack]] += sample.duration_ns;
    }
    std::map<std::pair<std::string, Index>, Index> known;
    for (std::size_t index = 0; index < profile_.threads.size(); ++index) {
      const Thread& thread = profile_.threads[index];
      const Index function = Winner(running[index].empty() ? waiting[index] : running[index]);
      const std::string stem =
          thread.name.substr(0, thread.name.find_last_not_of("0123456789") + 1);
      const auto [entry, is_new] = known.try_emplace({stem, function}, std::ssize(stages_));
      if (is_new) stages_.push_back({.name = thread.name, .busiest_function = function});
      Stage& stage = stages_[entry->second];
      if (stage.name != thread.name) stage.name = stem + "*";
      stage.threads += thread.count;
      stage_of_.push_back(entry->second);
    }
  }

  // A step that follows another stage's was woken by it, or by one that it woke.
  void CountWakers() {
    const auto key = [&](const PathStep& step, std::int64_t id) {
      return std::pair<Index, std::int64_t>(profile_.threads[step.thread].process, id);
    };
    absl::flat_hash_map<std::pair<Index, std::int64_t>, Index> stage_of_step;
    for (const PathStep& step : profile_.path_steps) {
      stage_of_step[key(step, step.id)] = stage_of_[step.thread];
    }
    for (const PathStep& step : profile_.path_steps) {
      const auto waker = stage_of_step.find(key(step, step.previous));
      const Index stage = stage_of_[step.thread];
      if (waker != stage_of_step.end() && waker->second != stage)
        ++stages_[stage].wakers[waker->second];
    }
  }

  PathStage Describe(const Stage& stage, Index function, double percent) const {
    const std::string kind =
        stage.threads > 1 ? absl::StrCat(stage.threads, " threads ") : "thread ";
    return {kind + stage.name,
            function == kNone ? std::string(format::kUnsampledFrame)
                              : profile_.functions[function].name,
            percent};
  }

  const Profile& profile_;
  std::vector<Index> own_function_;
  std::vector<Stage> stages_;
  std::vector<Index> stage_of_;
  Nanoseconds path_ns_ = 0;
};

}  // namespace

std::optional<PathLimit> FindPathLimit(const Profile& profile) {
  return StageFinder(profile).Find();
}

}  // namespace sampler
