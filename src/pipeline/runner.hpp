#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/crew.hpp"
#include "pipeline/run_state.hpp"
#include "pipeline/step.hpp"

namespace octavo {

/// Streams rows through steps, a page to a worker.
///
/// All work in flight is one list of slots, in output order. A worker takes the first slot that
/// can move, and carries it as far as it goes: to the end, to a step that opens a file, or to a
/// step that waits for other pages. Finished slots leave from the front. Workers look only a
/// window's length into the list, which keeps memory flat however long the input is.
class Runner {
 public:
  /// `steps` are wired.
  Runner(std::vector<Step> steps, RowSource source, RunOptions options);

  std::optional<Row> next();
  void cancel() { crew_.cancel(); }

 private:
  enum class State : std::uint8_t {
    ready,
    running,
    fanning,  ///< It stands for the pages of `fan` that no worker has taken yet.
    waiting,  ///< It needs the rest of its file, or of the run, before its next step.
    done,
  };

  /// Where a slot is, and where it came from. Slots that it splits into inherit this.
  struct Place {
    std::size_t step = 0;
    std::size_t input = 0;
    std::size_t file = 0;     ///< Slots of one file are neighbours.
    bool whole_page = false;  ///< It holds all the rows of a page.
    bool counted = false;     ///< Its page has been added to the progress.
  };

  struct Slot {
    Place place;
    State state = State::ready;
    std::vector<Row> rows;
    std::optional<Fan> fan;
    std::size_t page = 0;    ///< The index in `fan` to read next.
    std::list<Slot> behind;  ///< Neighbours that wait with it, kept here so that scans stay short.
  };
  using Slots = std::list<Slot>;

  void admit(Crew::Lock& lock);
  bool work(Crew::Lock& lock);
  Slots::iterator claim();
  Slots::iterator take_page(Slots::iterator file);
  bool has_all(Slots::iterator slot);
  State advance(Slot& slot, bool gathered);
  void settle(Slots::iterator slot);

  std::vector<Step> steps_;
  RunState run_;
  std::size_t workers_;
  std::size_t window_;

  // Used only by the thread that takes the rows.
  RowSource source_;
  Place last_admitted_;
  std::optional<std::string> last_paged_path_;
  std::deque<Row> leaving_;

  // Guarded by the crew's lock.
  Slots slots_;
  bool source_ended_ = false;
  Progress progress_;
  std::exception_ptr failure_;

  Crew crew_;  ///< Last, so that its threads start last and stop first.
};

}  // namespace octavo
