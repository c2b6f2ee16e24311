// Calls functions named probed_* in every way that a probe must survive. Each counts its own calls.
// Prints "NAME COUNT" for each, and aborts if a result is wrong.
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/time.h>
#include <ucontext.h>

#include "own_counts.h"

extern "C" char etext;  // The end of this program's code.

namespace {

constexpr int kRounds = 1000;

// The widest vectors that are passed in registers.
#if defined(__x86_64__)
#define WITH_VECTORS __attribute__((target("avx")))
#define HAS_VECTORS __builtin_cpu_supports("avx")
using Vector = double __attribute__((vector_size(32)));
#else
#define WITH_VECTORS
#define HAS_VECTORS true
using Vector = float __attribute__((vector_size(16)));
#endif

struct Big {
  long values[6];
};
struct Cleanup {
  int* done;
  ~Cleanup() { ++*done; }
};

sigjmp_buf jump_target;
volatile sig_atomic_t signals_handled;
ucontext_t scheduler;
ucontext_t coroutines[2];

}  // namespace

PROBED long probed_add(long a, long b) {
  COUNT_CALL();
  return a + b;
}

PROBED long probed_recursive(int n) {
  COUNT_CALL();
  const volatile long result = n < 2 ? n : probed_recursive(n - 1) + probed_recursive(n - 2);
  return result;
}

PROBED int probed_odd(int n);
PROBED int probed_even(int n) {
  COUNT_CALL();
  return n == 0 ? 1 : probed_odd(n - 1);
}
PROBED int probed_odd(int n) {
  COUNT_CALL();
  return n == 0 ? 0 : probed_even(n - 1);
}

PROBED Big probed_stack_arguments(long a, long b, long c, long d, long e, long f, long g, Big big) {
  COUNT_CALL();
  return {{a + g, b + big.values[0], c + big.values[5], d, e, f}};
}

PROBED double probed_variadic(int count, ...) {
  COUNT_CALL();
  va_list arguments;
  va_start(arguments, count);
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += va_arg(arguments, double);
  va_end(arguments);
  return sum;
}

PROBED long double probed_long_double(long double x, float y) {
  COUNT_CALL();
  return x * y;
}

PROBED WITH_VECTORS Vector probed_vector(Vector a, Vector b) {
  COUNT_CALL();
  return a * b;
}

PROBED void probed_throw(int value) {
  COUNT_CALL();
  throw value;
}

PROBED void probed_pass_exception(int* cleanups) {
  COUNT_CALL();
  const Cleanup cleanup{cleanups};
  probed_throw(1);
}

PROBED void probed_long_jump(int depth) {
  COUNT_CALL();
  if (depth == 0) siglongjmp(jump_target, 1);
  if (depth > 0) probed_long_jump(depth - 1);
  KEEP_FRAME();
}

PROBED void probed_exit_thread(int* cleanups) {
  COUNT_CALL();
  const Cleanup cleanup{cleanups};
  pthread_exit(cleanups);
}

PROBED void probed_in_handler() { COUNT_CALL(); }

PROBED int probed_backtrace(void** frames, int size) {
  COUNT_CALL();
  const int depth = backtrace(frames, size);
  KEEP_FRAME();
  return depth;
}

PROBED void* probed_return_address() {
  COUNT_CALL();
  return __builtin_return_address(0);
}

PROBED long probed_yield(int coroutine, long value) {
  COUNT_CALL();
  swapcontext(&coroutines[coroutine], &scheduler);
  return value + 1;
}

namespace {

void RunInThread(void* (*function)(void*), void* argument) {
  pthread_t thread;
  EXPECT(pthread_create(&thread, nullptr, function, argument) == 0);
  pthread_join(thread, nullptr);
}

void* AddOften(void* /*unused*/) {
  for (long i = 0; i < 200L * kRounds; ++i) EXPECT(probed_add(i, 1) == i + 1);
  return nullptr;
}

void CallFromTwoThreads() {
  pthread_t other;
  EXPECT(pthread_create(&other, nullptr, AddOften, nullptr) == 0);
  AddOften(nullptr);
  pthread_join(other, nullptr);
}

WITH_VECTORS void PassVectors(float x) {
  const Vector product = probed_vector(Vector{1, 2, 3, x}, Vector{x, 2, 2, 2});
  EXPECT(product[0] == x && product[2] == 6 && product[3] == 2 * x);
}

void PassValues() {
  for (int i = 0; i < kRounds; ++i) {
    const Big big = probed_stack_arguments(i, 2, 3, 4, 5, 6, 7, {{10, 0, 0, 0, 0, i}});
    EXPECT(big.values[0] == i + 7 && big.values[1] == 12 && big.values[2] == i + 3);
    EXPECT(probed_variadic(10, 1.0 * i, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.5) == i + 8.5);
    EXPECT(probed_long_double(i, 0.5F) == i / 2.0L);
    if (HAS_VECTORS) PassVectors(static_cast<float>(i));
  }
}

void* ExitThread(void* cleanups) {
  const Cleanup cleanup{static_cast<int*>(cleanups)};
  probed_exit_thread(cleanup.done);
  return nullptr;
}

void JumpOut() {
  if (sigsetjmp(jump_target, 0) == 0) probed_long_jump(3);
}

void LeaveAbruptly() {
  static int cleanups = 0;
  for (int i = 0; i < kRounds; ++i) {
    try {
      probed_pass_exception(&cleanups);
    } catch (int value) {
      cleanups += value;
    }
    JumpOut();
  }
  RunInThread(ExitThread, &cleanups);
  EXPECT(cleanups == 2 * kRounds + 2);
}

// The signals land anywhere, the probe's own code included.
void CallFromHandlers() {
  constexpr int kSignals = 200;
  signal(SIGALRM, [](int /*signal*/) {
    probed_in_handler();
    probed_add(1, 1);
    signals_handled = signals_handled + 1;
  });
  itimerval timer = {{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &timer, nullptr);
  while (signals_handled < kSignals) EXPECT(probed_add(2, 3) == 5);
  timer = {};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

void CompareBacktraces() {
  constexpr int kMostFrames = 32;
  void* here[kMostFrames];
  void* inside[kMostFrames];
  const int depth = backtrace(here, kMostFrames);
  EXPECT(probed_backtrace(inside, kMostFrames) == depth + 1);
  for (int i = 1; i < depth; ++i) EXPECT(inside[i + 1] == here[i]);
}

void Coroutine(int index) {
  for (long value = 0; value < kRounds;) value = probed_yield(index, value);
}

void* ResumeCoroutines(void* /*unused*/) {
  for (int i = 0; i < kRounds / 2; ++i) {
    for (ucontext_t& coroutine : coroutines) swapcontext(&scheduler, &coroutine);
  }
  return nullptr;
}

// They move to another thread halfway, and are abandoned inside a probed function.
void SwitchCoroutines() {
  static char stacks[2][64 * 1024];
  for (int i = 0; i < 2; ++i) {
    getcontext(&coroutines[i]);
    coroutines[i].uc_stack = {.ss_sp = stacks[i], .ss_flags = 0, .ss_size = sizeof stacks[i]};
    makecontext(&coroutines[i], reinterpret_cast<void (*)()>(Coroutine), 1, i);
  }
  ResumeCoroutines(nullptr);
  RunInThread(ResumeCoroutines, nullptr);
}

}  // namespace

int main() {
  CallFromTwoThreads();
  EXPECT(probed_recursive(15) == 610);
  EXPECT(probed_even(kRounds) == 1);
  PassValues();
  LeaveAbruptly();
  CallFromHandlers();
  CompareBacktraces();
  EXPECT(probed_return_address() < &etext);
  SwitchCoroutines();
  PrintOwnCounts();
}
