#include "runtime/collector/look_schedule.h"

#include <algorithm>

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kIdleAfter = 100 * kNsPerMs;
constexpr std::size_t kIdleThreadsPerRound = 10;
constexpr std::size_t kIdleThreadsPerStride = 200;
constexpr std::size_t kLongestStride = 5;

}  // namespace

void LookSchedule::Activate(LiveThread& thread) {
  if (!std::exchange(thread.is_active, true)) active_.push_back(thread.tid);
}

const std::vector<LiveThread*>& LookSchedule::NextRound(Nanoseconds now) {
  round_.clear();
  for (std::size_t turns = std::min(idle_.size(), stride_ * kIdleThreadsPerRound); turns > 0;
       --turns) {
    LiveThread* thread = FindThread(threads_, idle_.front());
    idle_.pop_front();
    if (thread == nullptr) continue;
    thread->is_queued_as_idle = !thread->is_active;
    if (thread->is_active) continue;
    idle_.push_back(thread->tid);
    round_.push_back(thread);
  }
  std::erase_if(active_, [&](pid_t tid) {
    LiveThread* thread = FindThread(threads_, tid);
    if (thread == nullptr || !thread->is_active) return true;
    round_.push_back(thread);
    thread->is_active = now - thread->ran_at < kIdleAfter || thread->sampled_since_look;
    if (!thread->is_active && !std::exchange(thread->is_queued_as_idle, true)) idle_.push_back(tid);
    return !thread->is_active;
  });
  return round_;
}

std::size_t LookSchedule::PlanStride() {
  const std::size_t longest = std::min(1 + idle_.size() / kIdleThreadsPerStride, kLongestStride);
  stride_ = active_.empty() ? longest : 1;
  return stride_;
}

void LookSchedule::Tidy() {
  if (active_.size() + idle_.size() < 2 * threads_.size() + kIdleThreadsPerRound) return;
  const auto has_gone = [&](pid_t tid) { return !threads_.contains(tid); };
  std::erase_if(active_, has_gone);
  std::erase_if(idle_, has_gone);
}

}  // namespace sampler::runtime
