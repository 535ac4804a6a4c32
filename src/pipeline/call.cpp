#include "octavo/call.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "pipeline/run_state.hpp"
#include "pipeline/step.hpp"
#include "pipeline/values.hpp"

namespace octavo {
namespace {

/// A column that cannot be converted reads as a failure, and a missing one as null.
Value read(const Step& step, const Source& source, const RunState& run, const Row& row) {
  const Kind kind = source.kinds.empty() ? Kind::null : source.kinds[0];
  try {
    if (row.find(source.column) == nullptr) {
      // The field of a failed record is empty, which must not pass for a clean result.
      const std::string_view failure = row[root_of(source.column)].exception();
      if (!failure.empty()) return failed(kind, "", std::string(failure));
    }
    Value value = row.at_path(source.column);
    if (value.is_null()) return value;
    return with_boxes_scaled(converted(value, source.kinds, run.options().offsets, row),
                             row.find(kImageFileMark) != nullptr ? 1 : source.scale);
  } catch (const Error& error) {
    return failed(kind, "",
                  fmt::format("{}: Cannot use the column \"{}\". {}", step.spec().name,
                              source.column, error.what()));
  }
}

}  // namespace

Call::Call(const Step& step, RunState& run, const Row& row) : step_(&step), run_(&run), row_(&row) {
  for (const Source& source : step.inputs) inputs_.push_back(read(step, source, run, row));
}

Value Call::optional_input(std::string_view parameter) const {
  const auto source = std::ranges::find(step_->optional_inputs, parameter, &Source::parameter);
  return source == step_->optional_inputs.end() ? Value() : read(*step_, *source, *run_, *row_);
}

const Stage& Call::stage() const { return step_->stage; }

std::string Call::path() const {
  const Value named = row_->at_path(step_->option("pathCol"));
  if (named.kind() == Kind::string) return named.get<std::string>();
  const Value inherited = inputs_.empty() ? Value() : inputs_[0]["path"];
  const auto* path = inherited.get_if<std::string>();
  return path != nullptr && !path->empty() ? *path : "memory";
}

std::optional<int> Call::page() const { return page_in(*row_, step_->option("pageCol")); }

const std::string& Call::password() const { return run_->options().password; }

void* Call::shared_state(const std::function<std::shared_ptr<void>()>& make) const {
  return run_->state(*step_, make);
}

std::shared_ptr<const void> Call::shared_model(
    const std::string& key, const std::function<std::shared_ptr<const void>()>& load) const {
  return run_->model(key, load);
}

}  // namespace octavo
