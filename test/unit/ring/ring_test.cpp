// Built with ThreadSanitizer.
#include "runtime/sys/ring.h"

#include <deque>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "support/catch.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kCapacity = 64;
using Words = std::vector<std::uint64_t>;

Words Counting(std::uint64_t first, std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

TEST_CASE("The ring is a bounded queue that takes whole records or none") {
  std::mt19937 random(GENERATE(1, 2, 3));
  Ring<kCapacity> ring;
  std::deque<std::uint64_t> model;
  int refused = 0;
  for (int step = 0; step < 3000; ++step) {
    if (random() % 3 != 0) {
      const Words header = Counting(random(), 1 + random() % 3);
      const Words body = Counting(random(), random() % 40);
      const bool fits = model.size() + header.size() + body.size() <= kCapacity;
      REQUIRE(ring.Push(header, body) == fits);
      refused += fits ? 0 : 1;
      if (!fits) continue;
      model.insert(model.end(), header.begin(), header.end());
      model.insert(model.end(), body.begin(), body.end());
    } else {
      Words popped(random() % 2 == 0 ? model.size() : random() % (model.size() + 1));
      ring.Pop(popped);
      const auto end = model.begin() + std::ssize(popped);
      REQUIRE(popped == Words(model.begin(), end));
      model.erase(model.begin(), end);
    }
    REQUIRE(ring.size() == model.size());
  }
  CHECK(refused > 0);
}

TEST_CASE("Records cross between two threads whole and in order") {
  constexpr std::uint64_t kRecords = 20000;
  const unsigned seed = GENERATE(1, 2);
  Ring<kCapacity> ring;
  std::thread producer([&] {
    std::mt19937 random(seed);
    for (std::uint64_t number = 0; number < kRecords; ++number) {
      const Words body = Counting(number, random() % 30);
      while (!ring.Push(Words{number, body.size()}, body)) std::this_thread::yield();
    }
  });
  std::uint64_t intact = 0;
  for (std::uint64_t number = 0; number < kRecords; ++number) {
    while (ring.size() == 0) std::this_thread::yield();
    Words header(2);
    ring.Pop(header);
    Words body(header[1]);
    const bool is_whole = ring.size() >= body.size();
    ring.Pop(body);
    if (is_whole && header[0] == number && body == Counting(number, body.size())) ++intact;
  }
  producer.join();
  CHECK(intact == kRecords);
  CHECK(ring.size() == 0);
}

}  // namespace
}  // namespace sampler::runtime
