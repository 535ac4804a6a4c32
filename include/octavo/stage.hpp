#pragma once

#include <string>
#include <string_view>

#include "octavo/spec.hpp"

namespace octavo {

/// How a stage takes part in a run, as opposed to what it does.
struct StageSettings {
  std::string id;  ///< Defaults to the stage's name, or to "Name#position" for a repeat.
  bool enabled = true;
  Value when;            ///< A condition (docs/pipelines.md). Rows that fail it pass unchanged.
  bool barrier = false;  ///< Start only when every page has arrived.
  Value runtime;         ///< ScaleDP-TS's hints for a browser, such as `executionProviders`.
};

/// A stage with checked options. Every constructor throws ConfigError for options that are not.
class Stage {
 public:
  Stage(SpecPtr spec, const Row& options, Dialect dialect);
  /// A registered stage, by name.
  Stage(std::string_view type, const Row& options, Dialect dialect = Dialect::python);
  /// A struct that has `describe()`. `common` holds options such as `inputCol`.
  template <class S>
    requires requires { S::describe(); }
  Stage(const S& stage, const Row& common = {})
      : Stage(completed(S::describe().spec()), joined(S::describe().options(stage), common),
              Dialect::python) {}

  const StageSpec& spec() const { return *spec_; }
  /// Every parameter, in ScaleDP's units. `keepInputData` is null unless it was given.
  const Row& options() const { return options_; }
  Dialect dialect() const { return dialect_; }
  const Behaviour& behaviour() const { return behaviour_; }
  const StageSettings& settings() const { return settings_; }

  /// Whether the stage came from a pipeline file, which anyone may have written, and its `address`
  /// parameter has not been set since. Such an address is sent no secret from the environment.
  bool has_foreign_address() const { return foreign_address_; }

  Stage with_foreign_address() const;
  Stage with(StageSettings settings) const;
  /// This stage with one option changed, given in the unit of the stage's dialect.
  Stage with(std::string_view parameter, const Value& value) const;

 private:
  static Row joined(Row own, const Row& common);

  SpecPtr spec_;
  Dialect dialect_;
  Row given_;
  Row options_;
  Behaviour behaviour_;
  StageSettings settings_;
  bool foreign_address_ = false;
};

}  // namespace octavo
