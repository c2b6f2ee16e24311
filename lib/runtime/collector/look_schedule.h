// Chooses the threads for each round of looks, so that a round costs little however many are idle.
#pragma once

#include <deque>
#include <vector>

#include "runtime/collector/live_thread.h"

namespace sampler::runtime {

class LookSchedule {
 public:
  explicit LookSchedule(LiveThreads& threads) : threads_(threads) {}

  // For a thread that is new, or has shown signs of life.
  void Activate(LiveThread& thread);

  // Every thread that ran lately, and the idle ones whose turn it is.
  const std::vector<LiveThread*>& NextRound(Nanoseconds now);

  // How many intervals may pass before the next round. Waking costs more than looking, so while
  // many threads are all idle, rounds are fewer and larger.
  std::size_t PlanStride();

  // Drops the ids of threads that have gone, if they have piled up.
  void Tidy();

 private:
  LiveThreads& threads_;
  // Thread ids, not pointers: a thread may have gone by its turn.
  std::vector<pid_t> active_;
  std::deque<pid_t> idle_;
  std::vector<LiveThread*> round_;
  std::size_t stride_ = 1;
};

}  // namespace sampler::runtime
