#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "doctor/patient_work.h"

namespace sampler::doctor {

struct Obstacles {
  std::array<int, 2> pipe_ends{};
  sem_t semaphore{};
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_t condition_mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
  bool is_over = false;  // Guarded by condition_mutex.
};

SAMPLER_PATIENT void sampler_patient_sleep() {
  std::this_thread::sleep_for(std::chrono::duration<double>(kWaitSeconds));
}

SAMPLER_PATIENT void sampler_patient_pipe(Obstacles& obstacles) {
  char byte = 0;
  while (read(obstacles.pipe_ends[0], &byte, 1) > 0) continue;
}

SAMPLER_PATIENT void sampler_patient_semaphore(Obstacles& obstacles) {
  sem_wait(&obstacles.semaphore);
}

SAMPLER_PATIENT void sampler_patient_mutex(Obstacles& obstacles) {
  pthread_mutex_lock(&obstacles.mutex);
  pthread_mutex_unlock(&obstacles.mutex);
}

SAMPLER_PATIENT void sampler_patient_condition(Obstacles& obstacles) {
  pthread_mutex_lock(&obstacles.condition_mutex);
  while (!obstacles.is_over) pthread_cond_wait(&obstacles.condition, &obstacles.condition_mutex);
  pthread_mutex_unlock(&obstacles.condition_mutex);
}

SAMPLER_PATIENT void sampler_patient_join(Obstacles& obstacles) {
  std::thread(sampler_patient_pipe, std::ref(obstacles)).join();
}

void WaitInEveryWay() {
  Obstacles obstacles;
  if (pipe(obstacles.pipe_ends.data()) != 0) return;
  sem_init(&obstacles.semaphore, 0, 0);
  pthread_mutex_lock(&obstacles.mutex);

  std::atomic<std::size_t> started = 0;
  std::vector<std::thread> waiters;
  for (const auto wait : {sampler_patient_semaphore, sampler_patient_mutex,
                          sampler_patient_condition, sampler_patient_join}) {
    waiters.emplace_back([&, wait] {
      ++started;
      wait(obstacles);
    });
  }
  while (started < waiters.size()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  sampler_patient_sleep();

  close(obstacles.pipe_ends[1]);
  sem_post(&obstacles.semaphore);
  pthread_mutex_unlock(&obstacles.mutex);
  pthread_mutex_lock(&obstacles.condition_mutex);
  obstacles.is_over = true;
  pthread_cond_signal(&obstacles.condition);
  pthread_mutex_unlock(&obstacles.condition_mutex);
  for (std::thread& waiter : waiters) waiter.join();
}

}  // namespace sampler::doctor
