// Repeats one small job, and prints the nanoseconds that it took once.
//
//   cost_loops getc|malloc|shared_ptr|thread
//   cost_loops spawn COMMAND...
//   cost_loops idle               only waits, beside 1,000 threads that do the same
#include "support/programs/timed_work.h"

#include <sampler/sampler.h>
#include <sys/wait.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

namespace {

constexpr int kBatches = 40;
constexpr int kCheapRepeats = 1'000'000;
constexpr int kThreadRepeats = 100;
constexpr int kProcessRepeats = 4;
constexpr std::size_t kBlockBytes = 2048;  // Too large for malloc's per-thread cache.

// The lower quartile of several batches, since noise only adds.
template <typename Job>
double NanosecondsPer(int repeats, Job job) {
  std::vector<double> batches;
  for (int batch = 0; batch < kBatches; ++batch) {
    const double start = wall_seconds();
    for (int i = 0; i < repeats; ++i) job();
    batches.push_back((wall_seconds() - start) * 1e9 / repeats);
  }
  std::sort(batches.begin(), batches.end());
  return batches[kBatches / 4];
}

void Use(const void* pointer) { __asm__ volatile("" : : "r"(pointer) : "memory"); }

void AllocateAndFree() {
  void* block = malloc(kBlockBytes);
  Use(block);
  free(block);
}

void CreateAndJoin() {
  const auto nothing = [](void* argument) { return argument; };
  pthread_t thread;
  if (pthread_create(&thread, nullptr, nothing, nullptr) != 0) abort();
  pthread_join(thread, nullptr);
}

void ForkAndExec(char** command) {
  const pid_t child = fork();
  if (child == 0) _exit(execvp(command[0], command));
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) abort();
}

void IdleBesideThreads() {
  constexpr int kThreads = 1000;
  constexpr unsigned kSettlingSeconds = 2;
  constexpr unsigned kSeconds = 20;
  const auto wait = [](void* argument) {
    pause();
    return argument;
  };
  for (int i = 0; i < kThreads; ++i) start_named_thread("idle", wait, nullptr);
  sleep(kSettlingSeconds);
  sampler_phase("steady");
  sleep(kSeconds);
  sampler_phase("exit");
}

double Measure(std::string_view job, char** command) {
  if (job == "getc") {
    FILE* zeros = fopen("/dev/zero", "r");
    return NanosecondsPer(kCheapRepeats, [&] { getc(zeros); });
  }
  if (job == "shared_ptr") {
    const auto shared = std::make_shared<int>();
    return NanosecondsPer(kCheapRepeats, [&] { Use(std::shared_ptr<int>(shared).get()); });
  }
  if (job == "malloc") return NanosecondsPer(kCheapRepeats, AllocateAndFree);
  if (job == "thread") return NanosecondsPer(kThreadRepeats, CreateAndJoin);
  return NanosecondsPer(kProcessRepeats, [&] { ForkAndExec(command); });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  if (strcmp(argv[1], "idle") == 0) {
    IdleBesideThreads();
  } else {
    printf("%.4f\n", Measure(argv[1], argv + 2));
  }
}
