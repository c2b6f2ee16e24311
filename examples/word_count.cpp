// A small pipeline to profile: a reader makes up pages of text, and two workers count their words.
// The workers share one table under one lock, so they spend much of their life waiting for it.
//
//   g++ -std=c++20 -O2 -g -pthread word_count.cpp -o word_count
//   sampler run -- ./word_count [PAGES]
#include <pthread.h>

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

// Holds one page at a time. An empty page means that there are no more.
class Mailbox {
 public:
  [[gnu::noinline]] void Put(std::string page) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !page_; });
    page_ = std::move(page);
    changed_.notify_all();
  }

  [[gnu::noinline]] std::string Take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return page_.has_value(); });
    changed_.notify_all();
    return *std::exchange(page_, std::nullopt);
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<std::string> page_;
};

Mailbox mailbox;
std::mutex table_mutex;
std::map<std::string, int, std::less<>> table;

[[gnu::noinline]] std::string ReadPage(std::minstd_rand& random) {
  constexpr int kWordsPerPage = 200'000;
  constexpr int kLongestWord = 4;
  std::uniform_int_distribution<int> letter('a', 'z');
  std::string page;
  for (int word = 0; word < kWordsPerPage; ++word) {
    for (int length = 0; length <= word % kLongestWord; ++length) {
      page += static_cast<char>(letter(random));
    }
    page += ' ';
  }
  return page;
}

[[gnu::noinline]] std::vector<std::string_view> SplitWords(std::string_view page) {
  std::vector<std::string_view> words;
  while (!page.empty()) {
    words.push_back(page.substr(0, page.find(' ')));
    page.remove_prefix(words.back().size() + 1);
  }
  return words;
}

[[gnu::noinline]] void CountWords(const std::vector<std::string_view>& words) {
  const std::lock_guard lock(table_mutex);
  for (const std::string_view word : words) ++table[std::string(word)];
}

[[gnu::noinline]] void Work() {
  pthread_setname_np(pthread_self(), "worker");
  for (std::string page = mailbox.Take(); !page.empty(); page = mailbox.Take()) {
    CountWords(SplitWords(page));
  }
}

int main(int argc, char** argv) {
  constexpr int kDefaultPages = 15;
  const int pages = argc > 1 ? std::atoi(argv[1]) : kDefaultPages;
  std::vector<std::thread> workers(2);
  for (std::thread& worker : workers) worker = std::thread(Work);

  std::minstd_rand random;
  for (int page = 0; page < pages; ++page) mailbox.Put(ReadPage(random));
  for (std::size_t worker = 0; worker < workers.size(); ++worker) mailbox.Put("");
  for (std::thread& worker : workers) worker.join();
  std::printf("%zu different words\n", table.size());
}
