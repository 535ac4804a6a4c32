#include "pipeline/crew.hpp"

#include <sched.h>

#include <chrono>
#include <exception>
#include <utility>

#include "base/fail.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

constexpr int kMaxThreads = 1024;
constexpr std::chrono::milliseconds kLongestWait{50};

thread_local Crew* current_crew = nullptr;

std::exception_ptr failure_of(const auto& work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

struct Crew::Loop {
  const std::function<void(std::size_t)>& body;
  std::size_t count;
  std::size_t next = 0;
  std::size_t running = 0;
  std::exception_ptr failure;
  std::size_t failed_at = 0;
  bool owner_waits = false;
};

std::size_t Crew::size_for(int threads) {
  if (threads < 0 || threads > kMaxThreads) {
    fail<ConfigError>("The number of threads must be from 0 to {}, not {}.", kMaxThreads, threads);
  }
#ifdef __EMSCRIPTEN__
  return 0;
#else
  if (threads > 0) return threads;
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
#endif
}

Crew::Crew(std::size_t cores, std::size_t spare_threads, Task task)
    : task_(std::move(task)), free_cores_(static_cast<std::ptrdiff_t>(cores)) {
  const std::size_t size = cores > 0 ? cores + spare_threads : 0;
  try {
    const Lock held = lock();
    while (threads_.size() < size) threads_.emplace_back(&Crew::work, this);
  } catch (...) {
    stop();
    throw;
  }
}

Crew::~Crew() { stop(); }

void Crew::stop() {
  cancel();
  for (std::thread& thread : threads_) thread.join();
}

void Crew::cancel() {
  const Lock held = lock();
  cancelled_ = true;
  work_.notify_all();
  ended_.notify_all();
}

void Crew::wait(Lock& lock) {
  if (!threads_.empty()) {
    ended_.wait_for(lock, kLongestWait);
    return;
  }
  Crew* const outer = std::exchange(current_crew, this);
  task_(lock);
  current_crew = outer;
}

void Crew::work() {
  current_crew = this;
  Lock held = lock();
  while (!cancelled_) {
    if (free_cores_ <= returning_ || !take_work(held)) work_.wait(held);
  }
}

bool Crew::take_work(Lock& lock) {
  --free_cores_;
  const bool did_task = task_(lock);
  const bool helps = !did_task && !loops_.empty();
  if (helps) take_turn(*loops_.front(), lock);
  ++free_cores_;
  if (did_task || (helps && returning_ > 0)) work_.notify_all();
  if (did_task) ended_.notify_all();
  return did_task || helps;
}

void Crew::step_aside(const std::function<void()>& wait) {
  Lock held = lock();
  ++free_cores_;
  work_.notify_all();
  held.unlock();
  const std::exception_ptr failure = failure_of(wait);
  held.lock();
  ++returning_;
  work_.wait(held, [&] { return free_cores_ > 0; });
  --returning_;
  --free_cores_;
  if (failure) std::rethrow_exception(failure);
}

void Crew::share(std::size_t count, const std::function<void(std::size_t)>& body) {
  Loop loop{.body = body, .count = count};
  Lock held = lock();
  loops_.push_back(&loop);
  work_.notify_all();
  while (loop.next < loop.count) take_turn(loop, held);
  if (loop.running > 0) {
    // Helpers that have stepped aside need this core to come back. The last hands over its own.
    loop.owner_waits = true;
    ++free_cores_;
    work_.notify_all();
    work_.wait(held, [&] { return loop.running == 0; });
  }
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void Crew::take_turn(Loop& loop, Lock& lock) {
  const std::size_t index = loop.next++;
  if (loop.next == loop.count) loops_.remove(&loop);
  ++loop.running;
  lock.unlock();
  std::exception_ptr failure = failure_of([&] {
    check_cancelled();
    loop.body(index);
  });
  lock.lock();
  if (failure && (!loop.failure || index < loop.failed_at)) {
    loop.failure = std::move(failure);
    loop.failed_at = index;
    loop.next = loop.count;
    loops_.remove(&loop);
  }
  if (--loop.running == 0 && loop.owner_waits) {
    --free_cores_;
    work_.notify_all();
  }
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (current_crew != nullptr && count > 1) {
    current_crew->share(count, body);
    return;
  }
  for (std::size_t index = 0; index < count; ++index) {
    check_cancelled();
    body(index);
  }
}

void step_aside(const std::function<void()>& wait) {
  current_crew != nullptr ? current_crew->step_aside(wait) : wait();
}

void check_cancelled() {
  if (current_crew != nullptr && current_crew->cancelled()) throw Cancelled();
}

}  // namespace octavo
