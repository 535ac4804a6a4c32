#include "pipeline/runner.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "octavo/error.hpp"
#include "pipeline/values.hpp"

namespace octavo {
namespace {

/// Slots a worker may be ahead of the output. Finished pages hold no pixels, so a generous window
/// costs little, and keeps one slow page from idling the other cores.
constexpr std::size_t kWindowPerWorker = 8;

/// The same for each request that may be under way, so that one slow reply does not stop the rest.
constexpr std::size_t kWindowPerWait = 4;

/// How many waits for a server may overlap. See `step_aside`.
std::size_t overlapping_waits(const std::vector<Step>& steps) {
  std::size_t waits = 0;
  for (const Step& step : steps) {
    const auto* limit = step.stage.options()["maxConcurrency"].get_if<std::int64_t>();
    if (limit != nullptr && *limit > 0) waits += *limit;
  }
  return waits;
}

/// Gives each `barrier` stage a step before it that only waits.
std::vector<Step> with_barriers(std::vector<Step> steps) {
  std::vector<Step> all;
  for (Step& step : steps) {
    if (step.stage.settings().barrier) all.emplace_back(step).barrier = true;
    all.push_back(std::move(step));
  }
  return all;
}

void append(std::vector<Row>& rows, std::vector<Row> more) {
  std::ranges::move(more, std::back_inserter(rows));
}

}  // namespace

Runner::Runner(std::vector<Step> steps, RowSource source, RunOptions options)
    : steps_(with_barriers(std::move(steps))),
      run_(std::move(options)),
      workers_(Crew::size_for(run_.options().threads)),
      window_(std::max<std::size_t>(
          2, kWindowPerWorker * workers_ + kWindowPerWait * overlapping_waits(steps_))),
      source_(std::move(source)),
      crew_(workers_, overlapping_waits(steps_), [this](Crew::Lock& lock) { return work(lock); }) {}

std::optional<Row> Runner::next() try {
  for (;;) {
    Crew::Lock lock = crew_.lock();
    if (failure_) std::rethrow_exception(failure_);
    if (crew_.cancelled()) throw Cancelled();
    if (!leaving_.empty()) break;
    if (!source_ended_ && slots_.size() < window_) {
      admit(lock);
      continue;
    }
    if (slots_.empty()) return std::nullopt;
    if (slots_.front().state != State::done) crew_.wait(lock);
    if (!slots_.empty() && slots_.front().state == State::done) {
      std::ranges::move(slots_.front().rows, std::back_inserter(leaving_));
      slots_.pop_front();
      crew_.notify();
    }
    const Progress progress = progress_;
    lock.unlock();
    if (run_.options().on_progress) run_.options().on_progress(progress);
  }
  Row row = std::move(leaving_.front());
  leaving_.pop_front();
  return row;
} catch (...) {
  crew_.cancel();
  throw;
}

/// Takes one input. Consecutive rows that name a page of the same path count as one file.
void Runner::admit(Crew::Lock& lock) {
  lock.unlock();
  std::optional<Row> row = source_();
  if (row && is_unopened(*row)) row->set(kUnopenedMark, true);
  lock.lock();
  crew_.notify();
  if (!row) {
    source_ended_ = true;
    return;
  }
  std::optional<std::string> paged_path;
  if (!steps_.empty() && page_in(*row, steps_[0].option("pageCol"))) {
    const auto* path = (*row)[steps_[0].option("pathCol")].get_if<std::string>();
    paged_path = path != nullptr ? *path : "";
  }
  if (!paged_path || paged_path != last_paged_path_) ++last_admitted_.file;
  last_paged_path_ = std::move(paged_path);
  slots_.push_back({.place = last_admitted_, .rows = {std::move(*row)}});
  ++last_admitted_.input;
}

bool Runner::work(Crew::Lock& lock) {
  const auto slot = failure_ ? slots_.end() : claim();
  if (slot == slots_.end()) return false;
  const bool gathered = std::exchange(slot->state, State::running) == State::waiting;
  lock.unlock();
  try {
    const State reached = advance(*slot, gathered);
    lock.lock();
    slot->state = reached;
    settle(slot);
  } catch (...) {
    if (!lock) lock.lock();
    if (!failure_) failure_ = std::current_exception();
  }
  return true;
}

/// The first slot in the window that can move, or the end.
Runner::Slots::iterator Runner::claim() {
  std::size_t ahead = 0;
  for (auto slot = slots_.begin(); slot != slots_.end() && ahead < window_; ++slot) {
    if (slot->state == State::ready) return slot;
    if (slot->state == State::fanning) return take_page(slot);
    if (slot->state != State::waiting) {
      ++ahead;
    } else if (has_all(slot)) {
      if (!steps_[slot->place.step].barrier) return slot;
      slots_.splice(std::next(slot), slot->behind);
      for (Slot& held : slots_) {
        held.state = State::ready;
        ++held.place.step;
      }
      return slot;
    }
  }
  return slots_.end();
}

Runner::Slots::iterator Runner::take_page(Slots::iterator file) {
  const auto page =
      slots_.insert(file, {.place = file->place, .fan = file->fan, .page = file->page});
  if (++file->page == file->fan->count) slots_.erase(file);
  return page;
}

/// Gathers the neighbours that wait with `slot`, and says whether any are still to come.
bool Runner::has_all(Slots::iterator slot) {
  const Step& step = steps_[slot->place.step];
  const bool whole_run = step.barrier || step.scope() == Scope::run;
  const auto belongs = [&](Slots::iterator other) {
    return whole_run || other->place.file == slot->place.file;
  };
  auto next = std::next(slot);
  while (next != slots_.end() && belongs(next) && next->state == State::waiting &&
         next->place.step == slot->place.step) {
    const auto joining = next++;
    slot->behind.splice(slot->behind.end(), slots_, joining);
    slot->behind.splice(slot->behind.end(), joining->behind);
  }
  return (slot == slots_.begin() || !belongs(std::prev(slot))) &&
         (next == slots_.end() ? source_ended_ : !belongs(next));
}

/// Runs without the lock: no other thread touches more of a running slot than its state and file.
Runner::State Runner::advance(Slot& slot, bool gathered) {
  Place& place = slot.place;
  const Origin origin{run_, place.input};
  if (gathered) {
    for (Slot& other : slot.behind) append(slot.rows, std::move(other.rows));
    slot.behind.clear();
    slot.rows = steps_[place.step++].gather(origin, slot.rows);
    place.whole_page = false;
    return State::ready;
  }
  if (slot.fan) slot.rows = std::exchange(slot.fan, {})->page(slot.page);

  for (; place.step < steps_.size(); ++place.step) {
    const Step& step = steps_[place.step];
    const Scope scope = step.spec().scope;
    if (step.barrier || scope > Scope::page || (scope == Scope::page && !place.whole_page)) break;
    if (step.stage.behaviour().gather) {
      slot.rows = step.gather(origin, slot.rows);
    } else if (step.spec().paged && slot.rows.size() == 1 && !place.whole_page) {
      slot.fan = step.open(origin, std::exchange(slot.rows, {})[0]);
      ++place.step;
      return State::fanning;
    } else {
      std::vector<std::vector<Row>> results(slot.rows.size());
      parallel_for(results.size(),
                   [&](std::size_t i) { results[i] = step.apply(origin, slot.rows[i]); });
      slot.rows.clear();
      for (std::vector<Row>& rows : results) append(slot.rows, std::move(rows));
    }
  }
  const bool done = place.step == steps_.size();
  for (Row& row : slot.rows) {
    if (done) {
      row.erase(kImageFileMark);
      row.erase(kUnopenedMark);
    }
    if (done && run_.options().finish) run_.options().finish(row);
    release_pixels(row);
  }
  return done ? State::done : State::waiting;
}

/// Counts progress, and gives each row of a gathered file a slot, so that they spread out again.
void Runner::settle(Slots::iterator slot) {
  Place& place = slot->place;
  if (slot->state == State::ready) {
    for (Row& row : slot->rows) slots_.insert(slot, {.place = place, .rows = {std::move(row)}});
    slots_.erase(slot);
    return;
  }
  const bool fanning = slot->state == State::fanning;
  if (!place.counted && !place.whole_page) {
    ++progress_.inputs_opened;
    progress_.pages_found += fanning ? slot->fan->count : 1;
  }
  if (fanning) {
    place.whole_page = true;
  } else if (!std::exchange(place.counted, true)) {
    ++progress_.pages_done;
  }
}

}  // namespace octavo
