#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace sampler::runtime {

// A lock-free queue of words between one producer, which may be a signal handler, and one
// consumer. A record appears to the consumer whole or not at all.
//
// Whenever the producer finds it empty, it starts again at the first word. A large ring thus takes
// a burst, yet only its first page is ever touched while the consumer keeps up.
template <std::size_t kCapacity>
class Ring {
 public:
  using Word = std::uint64_t;

  // Producer: appends both parts as one record. False if there is no room.
  bool Push(std::span<const Word> header, std::span<const Word> body) {
    std::uint64_t head = head_.load(std::memory_order_relaxed);
    const std::uint64_t used = head - tail_.load(std::memory_order_acquire);
    if (used + header.size() + body.size() > kCapacity) return false;
    if (used == 0) origin_ = head;
    for (const Word word : header) At(head++) = word;
    for (const Word word : body) At(head++) = word;
    head_.store(head, std::memory_order_release);
    return true;
  }

  std::size_t size() const {
    return head_.load(std::memory_order_acquire) - tail_.load(std::memory_order_acquire);
  }

  // Consumer: removes the next words, which size() must have shown to be there.
  void Pop(std::span<Word> words) {
    if (words.empty()) return;
    std::uint64_t tail = tail_.load(std::memory_order_relaxed);
    for (Word& word : words) word = At(tail++);
    tail_.store(tail, std::memory_order_release);
  }

 private:
  Word& At(std::uint64_t position) { return words_[(position - origin_) % kCapacity]; }

  std::atomic<std::uint64_t> head_{0};
  std::atomic<std::uint64_t> tail_{0};
  std::uint64_t origin_ =
      0;  // Changes only while the ring is empty, when the consumer is not in At.
  std::array<Word, kCapacity> words_;  // Left unset, so that its pages stay untouched.
};

}  // namespace sampler::runtime
