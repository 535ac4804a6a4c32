/// The registry as plain data, for the front ends that generate classes, types and forms from it.
#include <array>
#include <cmath>

#include "octavo/spec.hpp"

namespace octavo {
namespace {

constexpr std::array kGroups{"read",    "detect",    "recognize", "entities",
                             "extract", "transform", "write"};
constexpr std::array kTypes{"boolean", "integer", "number", "string", "strings"};
constexpr std::array kScopes{"row", "page", "file", "run"};
constexpr std::array kFrames{"inherited", "page", "points", "own", "merged"};

const char* name_of(auto enumerator, const auto& names) {
  return names.at(static_cast<std::size_t>(enumerator));
}

List kind_names(const std::vector<Kind>& kinds) {
  List names;
  for (const Kind kind : kinds) names.emplace_back(kind_name(kind));
  return names;
}

Value kind_or_null(Kind kind) { return kind == Kind::null ? Value() : kind_name(kind); }

Value finite_or_null(double bound) { return std::isfinite(bound) ? Value(bound) : Value(); }

Row by_dialect(Value python, Value typescript) {
  return {{"python", std::move(python)}, {"typescript", std::move(typescript)}};
}

Row describe_param(const Param& param) {
  const Rules& rules = param.rules;
  return {{"name", param.name},
          {"type", name_of(param.type, kTypes)},
          {"nullable", param.nullable},
          {"default", by_dialect(param.python, param.fallback(Dialect::typescript))},
          {"help", param.help},
          {"min", finite_or_null(rules.min)},
          {"max", finite_or_null(rules.max)},
          {"typescriptUnit", rules.typescript_unit},
          {"choices", rules.choices},
          {"reads", kind_names(rules.reads)},
          {"writes", kind_or_null(rules.writes)},
          {"required", rules.required},
          {"secret", rules.secret},
          {"address", rules.address},
          {"json", rules.json},
          {"advanced", rules.advanced}};
}

/// As Spark spells it, with records by name.
template <class T>
std::string type_name() {
  if constexpr (Record<T>) {
    return std::string(kind_name(kind_of<T>));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "string";
  } else if constexpr (std::is_same_v<T, Value>) {
    return "variant";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::is_same_v<T, bool> ? "boolean" : std::is_integral_v<T> ? "int" : "double";
  } else if constexpr (requires { typename T::value_type; }) {
    return "array<" + type_name<typename T::value_type>() + ">";
  } else {
    return "binary";
  }
}

template <class T>
void describe_schema(Row& schemas) {
  if constexpr (Record<T>) {
    Row fields;
    T::fields([&]<class F>(const char* name, F T::*) { fields.set(name, type_name<F>()); });
    schemas.set(type_name<T>(), fields);
  }
}

}  // namespace

Row describe_spec(const StageSpec& spec) {
  List inputs;
  for (const Input& input : spec.inputs) {
    inputs.emplace_back(Row{{"column", input.column}, {"kinds", kind_names(input.kinds)}});
  }
  List params;
  for (const Param& param : spec.params) params.emplace_back(describe_param(param));
  return {{"name", spec.name},
          {"aliases", spec.aliases},
          {"group", name_of(spec.group, kGroups)},
          {"summary", spec.summary},
          {"inputs", inputs},
          {"moreInputs", spec.more_inputs},
          {"output", kind_or_null(spec.output)},
          {"scope", name_of(spec.scope, kScopes)},
          {"frame", name_of(spec.frame, kFrames)},
          {"paged", spec.paged},
          {"keepsInput", by_dialect(spec.python_keeps_input, spec.typescript_keeps_input)},
          {"params", params}};
}

Row describe_schemas() {
  Row schemas;
#define OCTAVO_KIND(name, type, label) describe_schema<type>(schemas);
  OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND
  return schemas;
}

}  // namespace octavo
