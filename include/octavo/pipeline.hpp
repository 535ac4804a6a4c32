#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "octavo/stage.hpp"

namespace octavo {

struct Column {
  std::string name;
  Kind kind = Kind::null;  ///< Null if unknown.

  bool operator==(const Column&) const = default;
};
using Columns = std::vector<Column>;

/// A stage's visit to a row, reported as it starts and ends.
struct StageEvent {
  enum class Phase : std::uint8_t { start, end, skip };
  Phase phase = Phase::start;
  std::string_view stage;  ///< Its id.
  std::size_t input = 0;   ///< Which input the row came from, counting from 0.
  std::string_view path;
  std::optional<int> page;
  double milliseconds = 0;
  std::size_t rows_out = 0;
  std::string_view failure;
};

struct Progress {
  std::size_t inputs_opened = 0;  ///< Inputs whose pages have been counted.
  std::size_t pages_found = 0;
  std::size_t pages_done = 0;
};

struct RunOptions {
  int threads = 0;  ///< 0 means one for each core that the process may use.
  std::string password;
  /// Adds `row_time` to each row, and in `transform` also `execution_time`. Milliseconds.
  bool timing = false;
  Row vars;  ///< What `var` conditions test.
  /// The unit of entity offsets in input columns that are plain records, as from JSON.
  OffsetUnit offsets = OffsetUnit::code_point;
  /// Called on the thread that takes the rows: before each row, and every 50 ms while it waits.
  /// An exception from it cancels the run, and reaches that thread's caller.
  std::function<void(const Progress&)> on_progress;
  /// Called on the workers, possibly several at once.
  std::function<void(const StageEvent&)> on_stage;
  /// Called on a worker with each finished row, while its pixels are still at hand: the place to
  /// encode or convert it in parallel. An exception from it ends the run.
  std::function<void(Row&)> finish;
};

/// Yields input rows, then nothing. It is called on the thread that takes the results.
using RowSource = std::function<std::optional<Row>()>;

class Runner;

/// A run in progress. Workers stay a few pages ahead of `next`; destruction stops them.
class Stream {
 public:
  explicit Stream(std::unique_ptr<Runner> runner);
  Stream(Stream&&) noexcept;
  Stream& operator=(Stream&&) noexcept;
  ~Stream();

  /// The next row in input order, or nothing at the end. Throws Cancelled, or Error for a stage
  /// with `propagateError`.
  std::optional<Row> next();
  /// May be called from any thread.
  void cancel();

 private:
  std::unique_ptr<Runner> runner_;
};

/// Stages in order. Immutable; it may run many times, also at once.
class Pipeline {
 public:
  /// Throws ConfigError for repeated ids and malformed conditions.
  explicit Pipeline(std::vector<Stage> stages);
  Pipeline(std::initializer_list<Stage> stages) : Pipeline(std::vector<Stage>(stages)) {}

  /// From ScaleDP-TS's descriptors (or its builder's export), which take its defaults.
  static Pipeline from_descriptors(const Value& descriptors);
  static Pipeline from_json(std::string_view text);
  static Pipeline built_in(std::string_view name);
  static std::vector<std::string> built_in_names();
  /// Descriptors with every option spelled out and no secrets, so they mean the same everywhere.
  List descriptors() const;

  const std::vector<Stage>& stages() const { return stages_; }
  /// This pipeline with one option changed on each stage whose id, name or alias is `stage`.
  Pipeline with(std::string_view stage, std::string_view parameter, const Value& value) const;

  /// The columns that rows with the `input` columns come out with, or ConfigError if a stage
  /// would read a column that is missing, of the wrong kind or in another frame.
  Columns output_columns(const Columns& input) const;

  /// Starts a run. Wiring is checked against the first row, before any page is read.
  Stream stream(RowSource source, RunOptions options = {}) const;
  Stream stream(std::vector<Row> rows, RunOptions options = {}) const;
  std::vector<Row> transform(std::vector<Row> rows, RunOptions options = {}) const;
  /// Reads one file.
  std::vector<Row> transform(const std::string& path, RunOptions options = {}) const;

 private:
  std::vector<Stage> stages_;
};

/// Frees the models that no run is using. They load again when next needed.
void release_models();

}  // namespace octavo
