/// The registry: a description of every stage, from which each front end is derived.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "octavo/call.hpp"

namespace octavo {

/// Whose defaults and units apply: ScaleDP's (Python, C++) or ScaleDP-TS's (JavaScript, files).
enum class Dialect : std::uint8_t { python, typescript };

enum class Group : std::uint8_t { read, detect, recognize, entities, extract, transform, write };

enum class ParamType : std::uint8_t { boolean, integer, number, string, strings };

/// What a parameter may hold, and how the dialects differ on it.
struct Rules {
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices;  ///< For a string, or each of several.
  std::optional<Value> typescript;   ///< ScaleDP-TS's default, where it differs.
  double typescript_unit = 1;        ///< What a 1 in ScaleDP-TS is in ScaleDP's unit.
  std::vector<Kind> reads;           ///< It names an optional input column of one of these kinds.
  Kind writes = Kind::null;          ///< It names an extra output column of this kind.
  bool required = false;             ///< It may not be empty.
  bool secret = false;               ///< It is never saved or shown.
  bool address = false;              ///< Documents are sent there. See Stage::has_foreign_address.
  bool json = false;                 ///< It is JSON text, and may be given as an object instead.
  bool advanced = false;             ///< Forms tuck it away.
};

struct Param {
  std::string name;
  ParamType type = ParamType::string;
  bool nullable = false;
  Value python;  ///< The default.
  std::string help;
  Rules rules;

  /// The default, in that dialect's unit.
  const Value& fallback(Dialect dialect) const {
    return dialect == Dialect::typescript && rules.typescript ? *rules.typescript : python;
  }
};

struct Input {
  std::string column;  ///< The default.
  std::vector<Kind> kinds;
};

/// The rows that a stage must see together. A `page` stage may get several whole pages at once.
enum class Scope : std::uint8_t { row, page, file, run };

/// The coordinates of a stage's output, so that wiring can convert or refuse a mismatch.
enum class Frame : std::uint8_t {
  inherited,  ///< Those of its first input.
  page,       ///< The page, at the stage's `resolution`.
  points,     ///< The page, at 72 to the inch.
  own,        ///< A new picture, such as a crop.
  merged,     ///< Those of its first input; the stage itself maps the others.
};

/// A stage bound to its options. Exactly one function is set, and is called from many threads.
struct Behaviour {
  std::function<Outputs(const Call&)> apply;
  std::function<Pages(const Call&)> pages;
  std::function<Outputs(std::span<const Call>)> gather;
};

struct StageSpec {
  std::string name;                  ///< ScaleDP-TS's, where it has one.
  std::vector<std::string> aliases;  ///< ScaleDP's, where that differs.
  Group group = Group::transform;
  std::string summary;
  std::vector<Input> inputs;
  bool more_inputs = false;  ///< The last input may repeat.
  std::string output_column;
  std::optional<std::string> typescript_output_column;
  Kind output = Kind::null;  ///< Null means the kind of the last input.
  Scope scope = Scope::row;
  Frame frame = Frame::inherited;
  bool paged = false;  ///< It turns a file into a row a page.
  bool reads_failures = false;
  bool python_keeps_input = false;
  bool typescript_keeps_input = true;
  /// The stage's own parameters; once registered or `completed`, the common ones too.
  std::vector<Param> params;
  /// Gets every parameter, checked and in ScaleDP's units. May throw Error to refuse them.
  std::function<Behaviour(const Row& options)> bind;

  const Param* param(std::string_view param_name) const;
  bool is_called(std::string_view wanted) const;
};
using SpecPtr = std::shared_ptr<const StageSpec>;

/// Adds the parameters that all stages share: columns, `keepInputData`, `propagateError`.
SpecPtr completed(StageSpec spec);

/// Makes a stage known by name to pipeline files. A second stage of one name is a ConfigError.
SpecPtr register_stage(StageSpec spec);
/// By group, then name.
std::vector<SpecPtr> registered_stages();
/// By name or alias, or ConfigError with the nearest name.
SpecPtr find_stage(std::string_view name);

/// A spec as plain data, as `octavo stages --json` prints it.
Row describe_spec(const StageSpec& spec);
/// The field lists of the records, as plain data.
Row describe_schemas();

}  // namespace octavo
