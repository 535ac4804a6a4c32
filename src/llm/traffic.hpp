#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <string>

#include "base/stopwatch.hpp"

namespace octavo {

/// What the requests of one stage in one run know of each other. Any thread may use it.
class Traffic {
 public:
  /// Runs `exchange` when fewer than `limit` others are under way, in the order of asking.
  /// The thread steps aside for both the wait and the exchange.
  void take_turn(std::size_t limit, const std::function<void()>& exchange);

  /// Keeps every request back for so long.
  void hold_off(double seconds);
  /// Returns when a request may be sent. Throws Error if they were all given up.
  void await_clearance();

  void note_success();
  bool has_succeeded();
  /// Makes the rest of the run fail with `reason`, without sending anything.
  void give_up(const std::string& reason);

 private:
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  std::size_t turns_asked_ = 0;
  std::size_t turns_ended_ = 0;
  Stopwatch clock_;
  double held_until_ = 0;
  bool succeeded_ = false;
  std::string given_up_;
};

}  // namespace octavo
