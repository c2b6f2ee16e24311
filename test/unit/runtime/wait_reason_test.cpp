#include "runtime/collector/wait_reason.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/stat.h>

#include "support/catch.h"

namespace sampler::runtime {
namespace {

WaitReason Futex(Address word, long operation, long expected,
                 const std::vector<std::string>& libc) {
  return FutexReason({SYS_futex, {static_cast<long>(word), operation, expected}}, libc);
}

TEST_CASE("A futex wait is named by libc's functions, or else by its arguments") {
  const std::array<int, 16> memory{};
  const Address word = AddressOf(&memory);
  const std::string unnamed = "libc.so.6+0x1234";
  CHECK(Futex(word, FUTEX_WAIT_PRIVATE, 2, {}).name == "futex");
  CHECK(Futex(word, FUTEX_WAIT_PRIVATE, 2, {"syscall"}).name == "futex");
  CHECK(Futex(word, FUTEX_WAIT_PRIVATE, 2, {unnamed}).name == "mutex");
  CHECK(Futex(word, FUTEX_LOCK_PI_PRIVATE, 0, {unnamed}).name == "mutex");
  CHECK(Futex(word, FUTEX_WAIT_BITSET_PRIVATE, 0, {unnamed}).name == "semaphore");
  CHECK(Futex(word, FUTEX_WAIT_BITSET_PRIVATE, 2, {unnamed, "pthread_rwlock_rdlock"}).name ==
        "read-write lock");
  CHECK(Futex(word, FUTEX_WAIT_BITSET_PRIVATE, 0, {unnamed, "pthread_cond_wait"}).name ==
        "condition variable");
  CHECK(Futex(word, FUTEX_WAIT_PRIVATE, 2, {unnamed, "pthread_cond_wait"}).name == "mutex");
}

TEST_CASE("A join is known by where it waits, whichever value it expects") {
  const long expected = GENERATE(2, 4711);  // A state since glibc 2.43; before, the thread's id.
  const auto* id = reinterpret_cast<const pid_t*>(pthread_self());
  while (*id != ThreadId()) ++id;
  const Address word = AddressOf(id);
  CHECK(Futex(word, FUTEX_WAIT_BITSET, expected, {"libc.so.6+0x1234"}).name == "join");
}

TEST_CASE("Only what looks like a pthread_mutex_t is asked for its holder") {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  CHECK(Futex(AddressOf(&mutex), FUTEX_WAIT_PRIVATE, 2, {"pthread_mutex_lock"}).owner_word ==
        AddressOf(&mutex.__data.__owner));
  pthread_mutex_unlock(&mutex);
  const std::array<int, 16> internal_lock = {2, -1, -1, -1, -1};
  CHECK(Futex(AddressOf(&internal_lock), FUTEX_WAIT_PRIVATE, 2, {"malloc"}).owner_word == 0);
}

TEST_CASE("A read-write lock is found from each of the words that threads wait on") {
  const pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
  const auto& words = lock.__data;
  for (const auto& [word, expected] : {std::pair(&words.__readers, 14),
                                       {&words.__wrphase_futex, 2},
                                       {&words.__wrphase_futex, 3},
                                       {&words.__writers_futex, 3}}) {
    const WaitReason reason =
        Futex(AddressOf(word), FUTEX_WAIT_BITSET_PRIVATE, expected, {"pthread_rwlock_wrlock"});
    CHECK(reason.lock == AddressOf(&lock));
    CHECK(reason.owner_word == AddressOf(&words.__cur_writer));
  }
}

TEST_CASE("Other waits are named by the call and what it waits on") {
  CHECK(DescriptorReason({SYS_read}, S_IFIFO) == "pipe");
  CHECK(DescriptorReason({SYS_write}, S_IFREG) == "disk");
  CHECK(DescriptorReason({SYS_read}, S_IFCHR) == "read");
  CHECK(PlainReason({}) == "page fault");
  CHECK(PlainReason({SYS_ppoll, {0, 0, /*timeout*/ 1}}) == "sleep");
  CHECK(PlainReason({SYS_ppoll, {1, 3}}) == "poll");
  CHECK(PlainReason({SYS_flock}) == "flock");
  CHECK(PlainReason({9999}) == "system call 9999");
}

}  // namespace
}  // namespace sampler::runtime
