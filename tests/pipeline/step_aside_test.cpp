#include <gmock/gmock.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "pipeline/stages.hpp"

namespace octavo::test {
namespace {

constexpr int kWaits = 6;

/// Returns when kWaits callers have come.
void meet() {
  static std::mutex mutex;
  static std::condition_variable arrived;
  static int arrivals = 0;
  std::unique_lock lock(mutex);
  const int wanted = (arrivals++ / kWaits + 1) * kWaits;
  arrived.notify_all();
  if (!arrived.wait_for(lock, std::chrono::seconds(30), [&] { return arrivals >= wanted; })) {
    throw Cancelled();
  }
}

/// Has `waits` waits for each row.
struct Waiter {
  int maxConcurrency = kWaits;
  int waits = 1;

  static inline std::atomic<int> working = 0;
  static inline std::atomic<int> most_working = 0;

  static auto describe() {
    return Describe<Waiter>("Waiter", Group::transform, "")
        .reads<Document>("text")
        .writes<Document>("out")
        .param("maxConcurrency", &Waiter::maxConcurrency, "")
        .param("waits", &Waiter::waits, "");
  }

  static void work() {
    if (const int now = ++working; now > most_working) most_working = now;
    std::this_thread::yield();
    --working;
  }

  Document apply(const Call& call) const {
    parallel_for(waits, [](std::size_t) {
      work();
      step_aside(meet);
      work();
    });
    work();
    return call.input<Document>();
  }
};

TEST(StepAside, WaitsOverlapWhileNoMoreThreadsWorkThanWereAskedFor) {
  std::vector<std::string> contents;
  contents.reserve(std::size_t{20} * kWaits);
  for (int i = 0; i < 20 * kWaits; ++i) contents.push_back(std::to_string(i));
  Waiter::most_working = 0;
  for (const int threads : {1, 2}) {
    const auto rows = Pipeline{Split{}, Waiter{}}.transform(files(contents), {.threads = threads});
    EXPECT_EQ(texts(rows, "out"), contents);
    const Pipeline one_row{Split{}, Waiter{.waits = 20 * kWaits}};
    EXPECT_EQ(one_row.transform(files({"a"}), {.threads = threads}).size(), 1);
    EXPECT_LE(Waiter::most_working, threads);
  }
}

}  // namespace
}  // namespace octavo::test
