#include "pipeline/step.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <utility>

#include "base/fail.hpp"
#include "base/stopwatch.hpp"
#include "pdf/page_image.hpp"
#include "pipeline/page_range.hpp"
#include "pipeline/run_state.hpp"
#include "pipeline/values.hpp"

namespace octavo {
namespace {

using Phase = StageEvent::Phase;

/// Runs a stage's code. Returns its failure as an `exception`, or "".
std::string attempt(const Step& step, const std::function<void()>& work) {
  try {
    check_cancelled();
    work();
    return "";
  } catch (const Cancelled&) {
    throw;
  } catch (const std::bad_alloc&) {
    return step.spec().name + ": Out of memory.";
  } catch (const std::exception& error) {
    return fmt::format("{}: {}", step.spec().name, error.what());
  }
}

/// The `exception` that keeps the stage from being called, or "". A real failure in any input
/// comes before "nothing to do".
std::string input_failure(const Step& step, const Call& call) {
  if (step.spec().reads_failures) return "";
  std::string_view skip;
  for (const Value& input : call.inputs()) {
    if (input.exception() == kNoEmbeddedImages) {
      skip = kNoEmbeddedImages;
    } else if (!input.exception().empty()) {
      return std::string(input.exception());
    }
  }
  const auto missing = std::ranges::find_if(call.inputs(), &Value::is_null);
  if (!skip.empty() || missing == call.inputs().end()) return std::string(skip);
  return fmt::format("{}: This row has nothing in the column \"{}\".", step.spec().name,
                     step.inputs[missing - call.inputs().begin()].column);
}

/// Supplied boxes say nothing of their frame, but a saved row may hold the Image that they were
/// found on. One that takes its place must then be of its size.
Outputs in_same_frame(const Step& step, const Call& call, Outputs outputs) {
  if (!step.keeps_frame || outputs.empty()) return outputs;
  const Value before = call.row()[step.option("outputCol")]["width"];
  const Value now = outputs[0].value["width"];
  // Renderers round a page's size differently.
  if (!before.is_null() && !now.is_null() && before.number() > 0 &&
      std::abs(before.number() - now.number()) > 2) {
    fail(
        "The row's boxes were found on a page {} pixels wide, and this one is {}. Set `resolution` "
        "to that of the earlier run.",
        before.number(), now.number());
  }
  return outputs;
}

/// One visit of a stage to its rows, from the first event to the last.
class Visit {
 public:
  Visit(const Step& step, Origin origin, const Call& first, std::optional<int> page)
      : step_(step), origin_(origin), path_(first.path()), page_(page) {}

  void start() {
    report({.phase = Phase::start});
    watch_ = {};
  }
  void skip() const { report({.phase = Phase::skip}); }

  /// What `work` returns, or else the failure: `obstacle` if there is one, or its own.
  Outputs outputs(std::string obstacle, const std::function<Outputs()>& work) const {
    Outputs outputs;
    if (obstacle.empty()) obstacle = attempt(step_, [&] { outputs = work(); });
    if (!obstacle.empty()) outputs = {{.value = failed(step_.output_kind, "", obstacle)}};
    return outputs;
  }

  /// The rows that `outputs` stand for. `earlier` is time that was spent on them before `start`.
  std::vector<Row> finish(std::span<const Call> calls, const Outputs& outputs,
                          double earlier = 0) const {
    const double spent = milliseconds() + earlier;
    std::vector<Row> rows;
    std::string_view failure;
    for (const Output& output : outputs) {
      rows.push_back(row_for(calls[output.from], output));
      if (origin_.run.options().timing)
        add_time(rows.back(), spent / static_cast<double>(outputs.size()));
      const std::string_view message = output.value.exception();
      if (failure.empty() && message != kNoEmbeddedImages) failure = message;
    }
    report(
        {.phase = Phase::end, .milliseconds = spent, .rows_out = rows.size(), .failure = failure});
    if (!failure.empty() && step_.stage.options().get<bool>("propagateError")) {
      fail("{}{}: {}", path_, page_ ? fmt::format(", page {}", *page_ + 1) : "", failure);
    }
    return rows;
  }

  double milliseconds() const { return 1000 * watch_.seconds(); }

 private:
  Row row_for(const Call& call, const Output& output) const {
    Row row = call.row();
    for (const auto& [column, value] : call.row()) {
      if (step_.sheds(column)) row.erase(column);
    }
    if (step_.spec().paged) {
      row.set(step_.option("pageCol"), page_.value_or(0));
      row.erase(kUnopenedMark);
    }
    row.set(step_.option("outputCol"), with_path(output.value, call.path()));
    const Image* image = step_.marks_image_files ? output.value.get_if<Image>() : nullptr;
    if (image != nullptr && !page_of(*image)) row.set(kImageFileMark, true);
    for (const auto& [parameter, value] : output.extras) {
      // A user's stage may name a column directly.
      const bool is_parameter = step_.spec().param(parameter) != nullptr;
      const std::string_view column = is_parameter ? step_.option(parameter) : parameter;
      if (!column.empty()) row.set(column, value);
    }
    return row;
  }

  void add_time(Row& row, double milliseconds) const {
    const Value before = row["row_time"];
    const auto plus = [&](const Value& sum) {
      return (sum.is_null() ? 0 : sum.number()) + milliseconds;
    };
    Row stages = before["stages"].kind() == Kind::record ? before["stages"].get<Row>() : Row();
    stages.set(step_.spec().name, plus(stages[step_.spec().name]));
    row.erase("row_time");
    row.set("row_time", Row{{"stages", stages}, {"total", plus(before["total"])}});
  }

  void report(StageEvent event) const {
    if (!origin_.run.options().on_stage) return;
    event.stage = step_.id;
    event.input = origin_.input;
    event.path = path_;
    event.page = page_;
    origin_.run.options().on_stage(event);
  }

  const Step& step_;
  Origin origin_;
  std::string path_;
  std::optional<int> page_;
  Stopwatch watch_;
};

/// Whether the row fails the step's `when`, which is then reported.
bool passes_by(const Step& step, Origin origin, const Call& call) {
  if (step.when.holds(call.row(), origin.run.options().vars)) return false;
  Visit(step, origin, call, call.page()).skip();
  return true;
}

/// The row of a file that could not be opened has a `page`, but stands for them all.
std::optional<int> named_page(const Call& call) {
  return call.row().find(kUnopenedMark) != nullptr ? std::nullopt : call.page();
}

/// The pages to read. A row that names its page gets only that one, so that chained readers do not
/// multiply rows; and if its file has one page, the name is a label, and that page is the one.
std::vector<int> chosen_pages(const Step& step, const Call& call, int count) {
  if (count < 1) fail("The file has no pages.");
  if (const std::optional<int> page = named_page(call)) {
    if (*page >= count && count > 1) fail("There is no page {} among {}.", *page + 1, count);
    return {count == 1 ? 0 : *page};
  }
  const PageRange range(step.option("pages"));
  const auto limit = static_cast<std::size_t>(step.stage.options().get<std::int64_t>("pageLimit"));
  std::vector<int> pages;
  for (int page = 0; page < count && (limit == 0 || pages.size() < limit); ++page) {
    if (range.contains(page)) pages.push_back(page);
  }
  if (pages.empty()) fail("None of the file's {} pages is in \"{}\".", count, step.option("pages"));
  return pages;
}

/// A file between being opened and having its last page read.
struct OpenFile {
  OpenFile(const Step& step, RunState& run, Row input)
      : row(std::move(input)), call(step, run, row) {}

  Row row;
  Call call;
  Pages pages;
  std::vector<int> chosen{0};
  std::string failure;
  double milliseconds = 0;
};

}  // namespace

Step::Step(Stage configured, std::string step_id)
    : stage(std::move(configured)), id(std::move(step_id)), when(stage.settings().when) {
  const Value& several = stage.options()["inputCols"];
  const List columns = several.is_null() ? List{stage.options()["inputCol"]} : several.get<List>();
  for (const Value& column : columns) {
    const std::size_t declared = std::min(inputs.size(), spec().inputs.size() - 1);
    inputs.push_back({column.get<std::string>(), spec().inputs.at(declared).kinds});
  }
  for (const Param& param : spec().params) {
    if (param.rules.reads.empty() || option(param.name).empty()) continue;
    optional_inputs.push_back({std::string(option(param.name)), param.rules.reads, param.name});
  }
}

std::string_view Step::option(std::string_view parameter) const {
  const auto* text = stage.options()[parameter].get_if<std::string>();
  return text != nullptr ? *text : std::string_view();
}

bool Step::sheds(std::string_view column) const {
  if (std::ranges::count(drops, column) > 0) return true;
  const bool* keep = stage.options()["keepInputData"].get_if<bool>();
  if (spec().group != Group::write || scope() < Scope::file || (keep != nullptr && *keep))
    return false;
  return column != option("pathCol") && column != option("pageCol") &&
         column != option("groupByCol") && column != "row_time" && !column.starts_with("__");
}

Scope Step::scope() const {
  const std::string_view group = option("groupByCol");
  const bool across_files =
      spec().scope == Scope::file && !group.empty() && group != option("pathCol");
  return across_files ? Scope::run : spec().scope;
}

std::vector<Row> Step::apply(Origin origin, const Row& row) const {
  if (spec().paged) {
    const Fan fan = open(origin, row);
    std::vector<Row> rows;
    for (std::size_t index = 0; index < fan.count; ++index) {
      std::ranges::move(fan.page(index), std::back_inserter(rows));
    }
    return rows;
  }
  const Call call(*this, origin.run, row);
  if (passes_by(*this, origin, call)) return {row};
  Visit visit(*this, origin, call, call.page());
  visit.start();
  const auto work = [&] { return in_same_frame(*this, call, stage.behaviour().apply(call)); };
  return visit.finish({&call, 1}, visit.outputs(input_failure(*this, call), work));
}

Fan Step::open(Origin origin, const Row& row) const {
  const auto file = std::make_shared<OpenFile>(*this, origin.run, row);
  if (passes_by(*this, origin, file->call)) {
    return {1, [file](std::size_t) { return std::vector{file->row}; }};
  }
  const Visit opening(*this, origin, file->call, {});
  file->failure = input_failure(*this, file->call);
  if (file->failure.empty()) {
    file->failure = attempt(*this, [&] {
      const Call& call = file->call;
      const auto open = [&] { return stage.behaviour().pages(call); };
      const bool one_page = named_page(call) && call.inputs().size() == 1;
      const Bytes* bytes = one_page ? call.inputs()[0].get_if<Bytes>() : nullptr;
      file->pages = bytes != nullptr ? origin.run.shared_pages(*this, *bytes, open) : open();
      file->chosen = chosen_pages(*this, file->call, file->pages.count);
    });
    if (!file->failure.empty() && !named_page(file->call)) file->failure += kNoPageRead;
  }
  file->milliseconds = opening.milliseconds() / static_cast<double>(file->chosen.size());
  return {file->chosen.size(), [this, origin, file](std::size_t index) {
            const Call& call = file->call;
            const int page = file->chosen[index];
            const std::optional<int> named = named_page(call);
            Visit visit(*this, origin, call, named.value_or(page));
            visit.start();
            const auto read = [&] {
              return in_same_frame(*this, call, file->pages.read(page, call));
            };
            std::vector<Row> rows =
                visit.finish({&call, 1}, visit.outputs(file->failure, read), file->milliseconds);
            if (!file->failure.empty() && !named) rows.at(0).set(kUnopenedMark, true);
            return rows;
          }};
}

std::vector<Row> Step::gather(Origin origin, const std::vector<Row>& rows) const {
  // Each row of the result, after the position of the row that it stems from.
  std::vector<std::pair<std::size_t, Row>> placed;
  std::vector<Call> calls;
  std::vector<std::size_t> positions;
  for (std::size_t position = 0; position < rows.size(); ++position) {
    const Call call(*this, origin.run, rows[position]);
    if (passes_by(*this, origin, call)) {
      placed.emplace_back(position, rows[position]);
    } else if (const std::string failure = input_failure(*this, call); !failure.empty()) {
      Visit visit(*this, origin, call, call.page());
      visit.start();
      placed.emplace_back(position, visit.finish({&call, 1}, visit.outputs(failure, {})).at(0));
    } else {
      calls.push_back(call);
      positions.push_back(position);
    }
  }
  if (!calls.empty()) {
    Visit visit(*this, origin, calls[0],
                spec().scope == Scope::page ? calls[0].page() : std::nullopt);
    visit.start();
    Outputs outputs;
    const std::string failure = attempt(*this, [&] { outputs = stage.behaviour().gather(calls); });
    for (std::size_t from = 0; !failure.empty() && from < calls.size(); ++from) {
      outputs.push_back({.value = failed(output_kind, "", failure), .from = from});
    }
    std::vector<Row> made = visit.finish(calls, outputs);
    for (std::size_t i = 0; i < made.size(); ++i) {
      placed.emplace_back(positions[outputs[i].from], std::move(made[i]));
    }
  }
  std::ranges::stable_sort(placed, {}, [](const auto& entry) { return entry.first; });
  std::vector<Row> result;
  result.reserve(placed.size());
  for (auto& [position, row] : placed) result.push_back(std::move(row));
  return result;
}

}  // namespace octavo
