#include "octavo/pipeline.hpp"

#include <mutex>
#include <utility>

#include "base/fail.hpp"
#include "base/stopwatch.hpp"
#include "base/suggest.hpp"
#include "pipeline/runner.hpp"
#include "pipeline/sources.hpp"
#include "pipeline/wiring.hpp"

namespace octavo {
namespace {

/// Sums each stage's time over a run, for `execution_time`.
class RunClock {
 public:
  RunClock(const std::vector<Stage>& stages, RunOptions& options) {
    for (const Step& step : make_steps(stages)) stages_.set(step.id, 0.0);
    options.on_stage = [this, outer = std::move(options.on_stage)](const StageEvent& event) {
      if (outer) outer(event);
      const std::scoped_lock lock(mutex_);
      stages_.set(event.stage, stages_[event.stage].number() + event.milliseconds);
    };
  }

  Row execution_time() const { return {{"stages", stages_}, {"total", 1000 * watch_.seconds()}}; }

 private:
  Stopwatch watch_;
  std::mutex mutex_;
  Row stages_;
};

}  // namespace

Stream::Stream(std::unique_ptr<Runner> runner) : runner_(std::move(runner)) {}
Stream::Stream(Stream&&) noexcept = default;
Stream& Stream::operator=(Stream&&) noexcept = default;
Stream::~Stream() = default;
std::optional<Row> Stream::next() { return runner_->next(); }
void Stream::cancel() { runner_->cancel(); }

Pipeline::Pipeline(std::vector<Stage> stages) : stages_(std::move(stages)) { make_steps(stages_); }

Pipeline Pipeline::with(std::string_view stage, std::string_view parameter,
                        const Value& value) const {
  std::vector<Stage> stages = stages_;
  const std::vector<std::string> ids = stage_ids(stages);
  bool found = false;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    if (ids[i] != stage && !stages[i].spec().is_called(stage)) continue;
    stages[i] = stages[i].with(parameter, value);
    found = true;
  }
  if (!found) fail<ConfigError>("The pipeline has no stage \"{}\". {}", stage, suggest(stage, ids));
  return Pipeline(std::move(stages));
}

Columns Pipeline::output_columns(const Columns& input) const {
  std::vector<Step> steps = make_steps(stages_);
  return wire(steps, input);
}

Stream Pipeline::stream(RowSource source, RunOptions options) const {
  std::vector<Step> steps = make_steps(stages_);
  std::optional<Row> first = source();
  if (first) wire(steps, columns_of(*first));
  source = starting_with(std::move(first), std::move(source));
  return Stream(std::make_unique<Runner>(std::move(steps), std::move(source), std::move(options)));
}

Stream Pipeline::stream(std::vector<Row> rows, RunOptions options) const {
  return stream(
      [rows = std::move(rows), next = std::size_t{0}]() mutable {
        return next < rows.size() ? std::optional(std::move(rows[next++])) : std::nullopt;
      },
      std::move(options));
}

std::vector<Row> Pipeline::transform(std::vector<Row> rows, RunOptions options) const {
  std::optional<RunClock> clock;
  if (options.timing) clock.emplace(stages_, options);
  Stream running = stream(std::move(rows), std::move(options));
  std::vector<Row> results;
  while (std::optional<Row> row = running.next()) results.push_back(std::move(*row));
  if (clock) {
    const Value times = clock->execution_time();
    for (Row& row : results) row.set("execution_time", times);
  }
  return results;
}

std::vector<Row> Pipeline::transform(const std::string& path, RunOptions options) const {
  return transform(std::vector{Row::from_file(path)}, std::move(options));
}

}  // namespace octavo
