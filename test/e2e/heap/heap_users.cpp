// Uses the heap in the way that its argument names, and counts for itself. It prints
// "FUNCTION.bytes N" and "FUNCTION.count N" for each function that allocates.
#include <dlfcn.h>
#include <malloc.h>
#include <sampler/sampler.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cfenv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>
#include <thread>

#define SITE extern "C" [[gnu::noinline]]

namespace {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = 1024 * kKiB;
constexpr std::size_t kAlignment = 64;
constexpr std::align_val_t kAligned{kAlignment};

volatile std::size_t g_too_much = SIZE_MAX / 2;
std::array<void*, 100000> g_blocks;

void Expect(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", what);
  std::abort();
}

// A function's allocations, which are printed at its end.
class Tally {
 public:
  explicit Tally(const char* function = __builtin_FUNCTION()) : function_(function) {}
  ~Tally() {
    std::array<char, 200> text;
    const int length = std::snprintf(text.data(), text.size(), "%s.bytes %zu\n%s.count %zu\n",
                                     function_, bytes_, function_, count_);
    Expect(write(STDOUT_FILENO, text.data(), length) == length, "write");
  }

  void* Add(void* block, std::size_t bytes) {
    Expect(block != nullptr, function_);
    bytes_ += bytes;
    ++count_;
    return block;
  }

 private:
  const char* function_;
  std::size_t bytes_ = 0;
  std::size_t count_ = 0;
};

void* Map(std::size_t bytes, int protection, int flags = 0) {
  return mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

}  // namespace

// Each frees all of its blocks but the last.
#define RELATIVE(name, allocate, release)                           \
  SITE void name() {                                                \
    Tally tally;                                                    \
    for (std::size_t n = 64 * kAlignment; n > 0; n -= kAlignment) { \
      void* p = tally.Add(allocate, n);                             \
      if (n > kAlignment) release;                                  \
    }                                                               \
  }

RELATIVE(by_malloc, malloc(n), free(p))
RELATIVE(by_calloc, calloc(n / 8, 8), free(p))
RELATIVE(by_realloc, realloc(nullptr, n), free(p))
RELATIVE(by_reallocarray, reallocarray(nullptr, n / 8, 8), free(p))
RELATIVE(by_memalign, memalign(kAlignment, n), free(p))
RELATIVE(by_small_memalign, memalign(8, n), free(p))
RELATIVE(by_aligned_alloc, aligned_alloc(kAlignment, n), free(p))
RELATIVE(by_posix_memalign, posix_memalign(&p, kAlignment, n) == 0 ? p : nullptr, free(p))
RELATIVE(by_small_posix_memalign, posix_memalign(&p, 8, n) == 0 ? p : nullptr, free(p))
RELATIVE(by_valloc, valloc(n), free(p))
RELATIVE(by_new, operator new(n), operator delete(p))
RELATIVE(by_new_array, operator new[](n), operator delete[](p))
RELATIVE(by_nothrow_new, operator new(n, std::nothrow), operator delete(p, n))
RELATIVE(by_nothrow_new_array, operator new[](n, std::nothrow), operator delete[](p, n))
RELATIVE(by_aligned_new, operator new(n, kAligned), operator delete(p, kAligned))
RELATIVE(by_aligned_new_array, operator new[](n, kAligned), operator delete[](p, n, kAligned))
RELATIVE(by_aligned_nothrow_new, operator new(n, kAligned, std::nothrow),
                                 operator delete(p, n, kAligned))

SITE void grows_by_realloc() {
  Tally tally;
  void* block = nullptr;
  for (std::size_t bytes = 100; bytes <= 1000; bytes += 100) {
    block = tally.Add(realloc(block, bytes), bytes);
  }
  Expect(realloc(block, g_too_much) == nullptr, "realloc should fail");
}

SITE void fails() {
  errno = 0;
  Expect(malloc(g_too_much) == nullptr && errno == ENOMEM, "malloc should set errno");
  Expect(calloc(g_too_much, 4) == nullptr, "calloc should fail");
  Expect(operator new(g_too_much, std::nothrow) == nullptr, "new should fail");
}

SITE void throws() {
  try {
    Expect(operator new(g_too_much) == nullptr, "new should throw");
  } catch (const std::bad_alloc&) {
  }
}

SITE void leaves_no_trace() {
  Tally tally;
  errno = EDOM;
  std::feclearexcept(FE_ALL_EXCEPT);
  void* block = tally.Add(malloc(1000), 1000);
  Expect(malloc_usable_size(block) >= 1000 && malloc_usable_size(block) < 1100, "usable size");
  free(block);
  Expect(errno == EDOM && std::fetestexcept(FE_ALL_EXCEPT) == 0, "errno or flags changed");
}

SITE void in_worker(std::size_t count, std::size_t bytes) {
  Tally tally;
  for (std::size_t i = 0; i < count; ++i) g_blocks[i] = tally.Add(malloc(bytes), bytes);
}

SITE void in_thread_local_destructor() { Tally().Add(malloc(777), 777); }

struct AllocatesAtThreadsEnd {
  ~AllocatesAtThreadsEnd() { in_thread_local_destructor(); }
};

void Relatives() {
  for (const auto function : {by_malloc,
                              by_calloc,
                              by_realloc,
                              by_reallocarray,
                              by_memalign,
                              by_small_memalign,
                              by_aligned_alloc,
                              by_posix_memalign,
                              by_small_posix_memalign,
                              by_valloc,
                              by_new,
                              by_new_array,
                              by_nothrow_new,
                              by_nothrow_new_array,
                              by_aligned_new,
                              by_aligned_new_array,
                              by_aligned_nothrow_new,
                              grows_by_realloc,
                              fails,
                              leaves_no_trace}) {
    function();
  }
  std::thread([] {
    static thread_local const AllocatesAtThreadsEnd guard;
    pthread_setname_np(pthread_self(), "worker");
    in_worker(100, 200);
  }).join();
  for (std::size_t i = 0; i < 100; ++i) free(g_blocks[i]);
}

// With those of the next, a turn's bytes are a power of two, like the interval.
SITE void tiny(Tally& tally) { free(tally.Add(malloc(16), 16)); }
SITE void periodic(Tally& tally) { free(tally.Add(malloc(4080), 4080)); }
SITE void near_interval(Tally& tally) { free(tally.Add(malloc(60 * kKiB), 60 * kKiB)); }
SITE void through_new(Tally& tally) { operator delete(tally.Add(operator new(1000), 1000)); }

void Mixture() {
  std::array tallies = {Tally("tiny"), Tally("periodic"), Tally("near_interval"),
                        Tally("through_new")};
  for (int turn = 0; turn < 1000000; ++turn) {
    tiny(tallies[0]);
    if (turn % 16 == 0) periodic(tallies[1]);
  }
  for (int turn = 0; turn < 3000; ++turn) near_interval(tallies[2]);
  for (int turn = 0; turn < 200000; ++turn) through_new(tallies[3]);
}

SITE void* holds(std::size_t bytes) { return Tally().Add(malloc(bytes), bytes); }
SITE void spikes(std::size_t bytes) { free(Tally().Add(malloc(bytes), bytes)); }
SITE void* comes_late(std::size_t bytes) { return Tally().Add(malloc(bytes), bytes); }

SITE void churns(std::size_t count) {
  Tally tally;
  for (std::size_t i = 0; i < count; ++i) free(tally.Add(malloc(100), 100));
}

// Large enough to be sampled for sure.
void Stages() {
  sampler_phase("first");
  void* block = holds(30 * kMiB);
  spikes(100 * kMiB);
  sampler_snapshot(nullptr);
  sampler_phase("second");
  sampler_section_start("late");
  comes_late(20 * kMiB);
  sampler_section_stop("late");
  sampler_snapshot(nullptr);
  sampler_phase("third");
  usleep(100000);
  free(block);
  usleep(100000);
}

void Paused() {
  spikes(200 * kMiB);
  holds(30 * kMiB);
  sampler_reset();
  sampler_pause();
  spikes(100 * kMiB);
  comes_late(20 * kMiB);
  sampler_resume();
  in_worker(1, 40 * kMiB);
}

void Family(const char* self) {
  void* inherited = holds(30 * kMiB);
  if (fork() == 0) {
    free(inherited);
    comes_late(20 * kMiB);
    _exit(0);
  }
  wait(nullptr);
  execl(self, self, "heir", nullptr);
}

SITE void leaks(Tally& tally) { tally.Add(malloc(512 * kKiB), 512 * kKiB); }
SITE void fills_cache(Tally& tally) { tally.Add(malloc(2 * kMiB), 2 * kMiB); }
SITE void scratch(Tally& tally) { free(tally.Add(malloc(kKiB), kKiB)); }

void Server() {
  std::array tallies = {Tally("leaks"), Tally("fills_cache"), Tally("scratch")};
  for (int request = 0; request < 200; ++request) {
    leaks(tallies[0]);
    if (request < 80) fills_cache(tallies[1]);
    for (int i = 0; i < 500; ++i) scratch(tallies[2]);
    usleep(2000);
  }
}

SITE void maps() {
  auto* pages = static_cast<char*>(Map(64 * kMiB, PROT_READ | PROT_WRITE));
  std::memset(pages, 1, 64 * kMiB);
  munmap(pages + 16 * kMiB, 16 * kMiB);
}
SITE void* reserves() {
  Map(1024 * kMiB, PROT_READ | PROT_WRITE, MAP_NORESERVE);
  return Map(1024 * kMiB, PROT_NONE);
}
SITE void commits(void* pages) { mprotect(pages, 24 * kMiB, PROT_READ | PROT_WRITE); }
SITE void remaps() { mremap(Map(kMiB, PROT_READ), kMiB, 5 * kMiB, MREMAP_MAYMOVE); }

void Mappings() {
  holds(10 * kMiB);
  maps();
  commits(reserves());
  remaps();
  std::thread([] {}).join();
}

void Plugin(const char* path) {
  void* library = dlopen(path, RTLD_NOW | RTLD_DEEPBIND);
  Expect(library != nullptr, path);
  reinterpret_cast<void (*)()>(dlsym(library, "in_plugin"))();
}

int main(int, char** argv) {
  const std::string_view use = argv[1];
  if (use == "relatives") Relatives();
  if (use == "throws") throws(), by_new();
  if (use == "mixture") Mixture();
  if (use == "stages") Stages();
  if (use == "paused") Paused();
  if (use == "family") Family(argv[0]);
  if (use == "heir") in_worker(1, 25 * kMiB);
  if (use == "server") Server();
  if (use == "mappings") Mappings();
  if (use == "plugin") Plugin(argv[2]);
  if (use == "hoard") in_worker(g_blocks.size(), 100);
  if (use == "holds") holds(std::strtoul(argv[2], nullptr, 0) * kMiB);
  if (use == "churn") holds(5000), churns(20000), spikes(70000), churns(40000), comes_late(300);
}
