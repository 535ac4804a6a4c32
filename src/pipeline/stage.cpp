#include "octavo/stage.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "base/suggest.hpp"
#include "octavo/json.hpp"
#include "pipeline/page_range.hpp"

namespace octavo {
namespace {

/// These only tuned Spark or the size of batches, and were never meant to change a result.
constexpr std::array kSparkTuning{"partitionMap", "numPartitions", "batchSize", "recBatchSize"};

/// Checks one option. Its messages continue "Stage.parameter ".
class Checker {
 public:
  Checker(const Param& param, Dialect dialect)
      : param_(param),
        rules_(param.rules),
        unit_(dialect == Dialect::typescript ? rules_.typescript_unit : 1) {}

  /// The value in the parameter's own type, and in ScaleDP's unit.
  Value checked(const Value& value) const {
    if (value.is_null() && param_.nullable && !rules_.required) return value;
    switch (param_.type) {
      case ParamType::boolean:
        expect(value.kind() == Kind::boolean, "true or false", value);
        return value;
      case ParamType::integer:
        return integer(value);
      case ParamType::number:
        return number(value);
      case ParamType::string:
        return string(value);
      case ParamType::strings:
        return strings(value);
    }
    return value;
  }

 private:
  void expect(bool met, std::string_view wanted, const Value& value) const {
    if (!met) fail("must be {}, not {}.", wanted, rules_.secret ? "that" : to_json(value));
  }

  double number(const Value& value) const {
    expect(value.kind() == Kind::integer || value.kind() == Kind::number, "a number", value);
    const double number = value.number() * unit_;
    expect(std::isfinite(number), "a finite number", value);
    expect(number >= rules_.min, fmt::format("at least {}", rules_.min / unit_), value);
    expect(number <= rules_.max, fmt::format("at most {}", rules_.max / unit_), value);
    return number;
  }

  int integer(const Value& value) const {
    const double whole = number(value);
    expect(whole == std::trunc(whole), "a whole number", value);
    expect(std::abs(whole) <= std::numeric_limits<int>::max(), "smaller", value);
    return static_cast<int>(whole);
  }

  Value string(const Value& value) const {
    if (rules_.json && value.kind() == Kind::record) return to_json(value);
    const auto* text = value.get_if<std::string>();
    if (rules_.required && (value.is_null() || (text != nullptr && text->empty()))) {
      fail("needs a value.");
    }
    expect(text != nullptr, "text", value);
    const auto& choices = rules_.choices;
    if (!choices.empty() && std::ranges::find(choices, *text) == choices.end()) {
      fail("cannot be \"{}\". {}", *text, suggest(*text, choices));
    }
    return value;
  }

  List strings(const Value& value) const {
    if (value.kind() == Kind::string) return {string(value)};
    expect(value.kind() == Kind::list, "a list of texts", value);
    const auto& items = value.get<List>();
    if (rules_.required && items.empty()) fail("needs at least one value.");
    for (const Value& item : items) string(item);
    return items;
  }

  const Param& param_;
  const Rules& rules_;
  double unit_;
};

void check_names(const StageSpec& spec, const Row& options) {
  for (const auto& [name, value] : options) {
    if (spec.param(name) != nullptr) continue;
    if (std::ranges::find(kSparkTuning, name) != kSparkTuning.end()) continue;
    std::vector<std::string> names;
    names.reserve(spec.params.size());
    for (const Param& param : spec.params) names.push_back(param.name);
    fail<ConfigError>("{} has no parameter \"{}\". {}", spec.name, name, suggest(name, names));
  }
}

/// Leaves a stage with several inputs with `inputCols` alone, and of the right length.
void settle_input_columns(const StageSpec& spec, Dialect dialect, const Row& given, Row& options) {
  const Param* several = spec.param("inputCols");
  if (several == nullptr) return;
  List columns = options.get<List>("inputCols");
  // ScaleDP-TS saves an `inputCol` that it does not read beside `inputCols`.
  const bool unread = dialect == Dialect::typescript && given.find("inputCols") != nullptr;
  if (const Value first = options["inputCol"]; !unread && !first.is_null() && !columns.empty()) {
    if (to_json(columns) == to_json(several->python)) {
      columns[0] = first;
    } else if (to_json(columns[0]) != to_json(first)) {
      fail("`inputCol` and `inputCols` disagree. Give one of them.");
    }
  }
  const bool all_alike = spec.more_inputs && spec.inputs.front().kinds == spec.inputs.back().kinds;
  const std::size_t wanted = all_alike ? 1 : spec.inputs.size();
  if (columns.size() < wanted || (columns.size() > wanted && !spec.more_inputs)) {
    fail("`inputCols` needs {}{} columns, like {}.", spec.more_inputs ? "at least " : "", wanted,
         to_json(several->python));
  }
  options.set("inputCol", {});
  options.set("inputCols", std::move(columns));
}

}  // namespace

Stage::Stage(SpecPtr spec, const Row& options, Dialect dialect)
    : spec_(std::move(spec)), dialect_(dialect), given_(options) {
  check_names(*spec_, options);
  for (const Param& param : spec_->params) {
    const Value* given = options.find(param.name);
    // A default that the dialects share is written in ScaleDP's unit.
    const Dialect unit = given != nullptr || param.rules.typescript ? dialect : Dialect::python;
    try {
      const Value& value = given != nullptr ? *given : param.fallback(dialect);
      options_.set(param.name, Checker(param, unit).checked(value));
    } catch (const Error& error) {
      fail<ConfigError>("{}.{} {}", spec_->name, param.name, error.what());
    }
  }
  try {
    settle_input_columns(*spec_, dialect, options, options_);
    if (spec_->paged) static_cast<void>(PageRange(options_.get<std::string>("pages")));
    behaviour_ = spec_->bind(options_);
  } catch (const Error& error) {
    fail<ConfigError>("{}: {}", spec_->name, error.what());
  }
}

Stage::Stage(std::string_view type, const Row& options, Dialect dialect)
    : Stage(find_stage(type), options, dialect) {}

Stage Stage::with_foreign_address() const {
  Stage changed = *this;
  changed.foreign_address_ = true;
  return changed;
}

Stage Stage::with(StageSettings settings) const {
  Stage changed = *this;
  changed.settings_ = std::move(settings);
  return changed;
}

Stage Stage::with(std::string_view parameter, const Value& value) const {
  Row options = given_;
  const auto* columns = options_["inputCols"].get_if<List>();
  if (columns != nullptr && !columns->empty() && parameter.starts_with("inputCol")) {
    List changed = *columns;
    changed[0] = value;
    options.erase("inputCol");
    options.set("inputCols", parameter == "inputCol" ? Value(changed) : Value(*columns));
  }
  if (columns == nullptr || parameter != "inputCol") options.set(parameter, value);
  Stage changed = Stage(spec_, options, dialect_).with(settings_);
  const Param* param = spec_->param(parameter);
  changed.foreign_address_ = foreign_address_ && (param == nullptr || !param->rules.address);
  return changed;
}

Row Stage::joined(Row own, const Row& common) {
  for (const auto& [name, value] : common) own.set(name, value);
  return own;
}

}  // namespace octavo
