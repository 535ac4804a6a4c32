#include "llm/traffic.hpp"

#include <algorithm>

#include "octavo/call.hpp"
#include "octavo/error.hpp"
#include "ports/http.hpp"

namespace octavo {

// A cancelled run needs no wake-up of its own: each turn ends at once, and lets the next begin.
void Traffic::take_turn(std::size_t limit, const std::function<void()>& exchange) {
  // The turn is drawn before the core is given up, or the page that takes it could overtake.
  const std::size_t turn = [&] {
    const std::scoped_lock lock(mutex_);
    return turns_asked_++;
  }();
  const auto end_turn = [&] {
    const std::scoped_lock lock(mutex_);
    ++turns_ended_;
    turn_ended_.notify_all();
  };
  step_aside([&] {
    {
      std::unique_lock lock(mutex_);
      turn_ended_.wait(lock, [&] { return turn < turns_ended_ + limit; });
    }
    try {
      exchange();
    } catch (...) {
      end_turn();
      throw;
    }
    end_turn();
  });
}

void Traffic::hold_off(double seconds) {
  const std::scoped_lock lock(mutex_);
  held_until_ = std::max(held_until_, clock_.seconds() + seconds);
}

void Traffic::await_clearance() {
  for (;;) {
    check_cancelled();
    std::unique_lock lock(mutex_);
    if (!given_up_.empty()) throw Error(given_up_);
    const double left = held_until_ - clock_.seconds();
    if (left <= 0) return;
    lock.unlock();
    pause_for(left);
  }
}

void Traffic::note_success() {
  const std::scoped_lock lock(mutex_);
  succeeded_ = true;
}

bool Traffic::has_succeeded() {
  const std::scoped_lock lock(mutex_);
  return succeeded_;
}

void Traffic::give_up(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (given_up_.empty()) given_up_ = reason;
}

}  // namespace octavo
