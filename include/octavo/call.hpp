/// What a stage is given, and what it gives back. See docs/cpp.md.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "octavo/row.hpp"

namespace octavo {

struct Step;
class RunState;
class Stage;

/// One row's visit to one stage.
class Call {
 public:
  Call(const Step& step, RunState& run, const Row& row);

  /// The input columns in order: of the declared kinds, not failed, and in the first one's frame.
  /// A stage that `reads_failures` also sees failed values, and null for a missing column.
  const List& inputs() const { return inputs_; }
  template <class T>
  const T& input(std::size_t index = 0) const {
    return inputs_.at(index).get<T>();
  }
  /// The column named by a parameter that `reads` one; null if it is unset or the row lacks it.
  /// It may hold a failure: the stage decides what that means.
  Value optional_input(std::string_view parameter) const;

  const Stage& stage() const;
  const Row& row() const { return *row_; }
  /// The source's name, or "memory".
  std::string path() const;
  std::optional<int> page() const;
  /// The run's password for locked PDFs; "" if none was given.
  const std::string& password() const;

  /// The process's one copy of the model called `key`. The first caller loads it while others
  /// wait. A failure to load is given to the rest of the run without another try.
  template <class T>
  std::shared_ptr<const T> model(const std::string& key, auto&& load) const {
    return std::static_pointer_cast<const T>(
        shared_model(key, [&]() -> std::shared_ptr<const void> { return load(); }));
  }

  /// The one T that all calls of this stage share during this run, from any thread.
  template <class T>
  T& run_state() const {
    return *static_cast<T*>(shared_state([] { return std::make_shared<T>(); }));
  }

 private:
  friend struct Step;
  void* shared_state(const std::function<std::shared_ptr<void>()>& make) const;
  std::shared_ptr<const void> shared_model(
      const std::string& key, const std::function<std::shared_ptr<const void>()>& load) const;

  const Step* step_;
  RunState* run_;
  const Row* row_;
  List inputs_;
};

/// One row to emit: the input row, plus `value` in the output column, plus `extras`.
/// An empty `path` in `value` is filled in.
struct Output {
  Value value;
  Row extras;            ///< Keyed by the parameters that name the columns.
  std::size_t from = 0;  ///< In `gather`, the call whose row this one inherits.
};
using Outputs = std::vector<Output>;

/// A file that has been opened. Pages are read later, on any thread, in any order.
///
/// Several rows may share one opened file, so `read` must take whatever concerns the row, such as
/// its path and other columns, from its own Call, and never keep the Call that opened the file.
struct Pages {
  int count = 0;
  std::function<Outputs(int page, const Call&)> read;
};

/// Runs `body(0)` to `body(count - 1)`, sharing them with any workers of the run that are idle.
/// Rethrows the failure of the lowest index. Outside a run it is a plain loop.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Runs `wait`, which blocks on something other than the CPU, such as a server, and lends this
/// thread's core to other pages meanwhile. Hold no lock across it. A run has a spare thread for
/// each unit of its stages' `maxConcurrency` parameters, so that so many waits can overlap.
void step_aside(const std::function<void()>& wait);

/// Throws Cancelled if this thread's run was cancelled. `parallel_for` calls it before each index.
void check_cancelled();

}  // namespace octavo
