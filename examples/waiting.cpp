// A program that mostly waits. Three clerks take orders from a queue and book each in a ledger,
// whose mutex an auditor holds for too long. A CPU profile blames pricing; the clerks' wall time
// goes to the mutex.
//
//   g++ -std=c++20 -O2 -g -Iinclude examples/waiting.cpp -o waiting
//   sampler run --html --time Audit -- ./waiting
#include <pthread.h>
#include <sampler/sampler.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <vector>

using std::chrono::milliseconds;

constexpr int kClerks = 3;
constexpr int kOrders = 90;
constexpr int kCatalogueSize = 3'000'000;
constexpr int kItemsInAnOrder = 1'500'000;
constexpr milliseconds kTimeBetweenOrders(25);
constexpr milliseconds kTimeBetweenAudits(220);
constexpr milliseconds kTimeToFetchReceipts(130);

std::vector<double> catalogue;
std::mutex ledger_mutex;
std::vector<double> ledger;

class OrderQueue {
 public:
  void Add() {
    const std::lock_guard lock(mutex_);
    ++added_;
    changed_.notify_all();
  }

  // False once all orders have been taken.
  bool Take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return taken_ < added_ || taken_ == kOrders; });
    if (taken_ == kOrders) return false;
    ++taken_;
    changed_.notify_all();
    return true;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int added_ = 0;
  int taken_ = 0;
};

[[gnu::noinline]] void LoadCatalogue() {
  std::mt19937 random;
  catalogue.resize(kCatalogueSize);
  std::ranges::generate(catalogue, random);
  std::ranges::sort(catalogue);
}

[[gnu::noinline]] double PriceOrder() {
  double price = 0;
  for (int item = 0; item < kItemsInAnOrder; ++item) price += std::log1p(catalogue[item]);
  return price;
}

[[gnu::noinline]] void BookOrder(double price) {
  const std::lock_guard lock(ledger_mutex);
  ledger.push_back(price);
}

[[gnu::noinline]] double Audit() {
  const std::lock_guard lock(ledger_mutex);
  std::this_thread::sleep_for(kTimeToFetchReceipts);  // The fault: it waits with the mutex held.
  return std::reduce(ledger.begin(), ledger.end());
}

[[gnu::noinline]] void Clerk(int number, OrderQueue& orders) {
  pthread_setname_np(pthread_self(), ("clerk-" + std::to_string(number)).c_str());
  while (orders.Take()) {
    const sampler::ScopedSection section("order");
    BookOrder(PriceOrder());
  }
}

[[gnu::noinline]] void Auditor(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "auditor");
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(kTimeBetweenAudits);
    std::printf("booked so far: %.0f\n", Audit());
  }
}

int main() {
  sampler_phase("load");
  LoadCatalogue();

  sampler_phase("serve");
  OrderQueue orders;
  const std::jthread auditor(Auditor);
  std::vector<std::jthread> clerks;
  for (int number = 1; number <= kClerks; ++number) {
    clerks.emplace_back(Clerk, number, std::ref(orders));
  }
  for (int order = 0; order < kOrders; ++order) {
    std::this_thread::sleep_for(kTimeBetweenOrders);
    orders.Add();
  }
}
