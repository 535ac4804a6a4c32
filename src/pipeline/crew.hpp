#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace octavo {

/// A run's worker threads. Each takes the runner's tasks while there are any, and otherwise helps
/// with another worker's `parallel_for`.
///
/// A thread works only while it has one of the run's cores. Spare threads take those that others
/// give up to wait for a server.
class Crew {
 public:
  using Lock = std::unique_lock<std::mutex>;
  /// Does one task, unlocking meanwhile, or returns false if there is none. It does not throw.
  using Task = std::function<bool(Lock&)>;

  /// The workers for a request of `threads`, where 0 asks for one a core. Where the platform has
  /// no threads there are none, and `wait` does the work.
  static std::size_t size_for(int threads);

  Crew(std::size_t cores, std::size_t spare_threads, Task task);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Guards everything that tasks share.
  Lock lock() { return Lock(mutex_); }
  /// Tells the workers that there may be new tasks.
  void notify() { work_.notify_all(); }
  /// Returns when a task has ended, or after a moment.
  void wait(Lock& lock);

  void cancel();
  bool cancelled() const { return cancelled_; }

  void share(std::size_t count, const std::function<void(std::size_t)>& body);
  void step_aside(const std::function<void()>& wait);

 private:
  struct Loop;

  void work();
  bool take_work(Lock& lock);
  void stop();
  void take_turn(Loop& loop, Lock& lock);

  Task task_;
  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable ended_;
  std::list<Loop*> loops_;  ///< Those with indices left.
  std::ptrdiff_t free_cores_;
  std::ptrdiff_t returning_ = 0;  ///< Threads that have waited, and come first for a core.
  std::atomic<bool> cancelled_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace octavo
