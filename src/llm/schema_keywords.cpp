#include "llm/schema_keywords.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "octavo/json.hpp"
#include "text/regex.hpp"

namespace octavo {
namespace {

SchemaRule rule(std::string complaint, std::function<bool(const Value&)> holds) {
  return [complaint = std::move(complaint), holds = std::move(holds)](const Value& value) {
    return holds(value) ? std::nullopt : std::optional(SchemaFault{complaint});
  };
}

bool is_number(const Value& value) {
  return value.kind() == Kind::integer || value.kind() == Kind::number;
}

/// A text that two values share just if JSON Schema calls them equal.
std::string identity(const Value& value) {
  std::vector<std::string> parts;
  if (const auto* items = value.get_if<List>()) {
    for (const Value& item : *items) parts.push_back(identity(item));
  } else if (const auto* fields = value.get_if<Row>()) {
    for (const auto& [name, field] : *fields) parts.push_back(to_json(name) + identity(field));
    std::ranges::sort(parts);
  } else {
    const auto* number = value.get_if<double>();
    const bool whole =
        number != nullptr && std::abs(*number) < 9e18 && std::trunc(*number) == *number;
    return to_json(whole ? Value(static_cast<std::int64_t>(*number)) : value);
  }
  std::string text = value.kind() == Kind::list ? "[" : "{";
  for (const std::string& part : parts) text.append(part).append(",");
  return text + "]";
}

SchemaRule one_of_values(const List& values, std::string complaint) {
  std::set<std::string> allowed;
  for (const Value& value : values) allowed.insert(identity(value));
  return rule(std::move(complaint),
              [allowed](const Value& value) { return allowed.contains(identity(value)); });
}

SchemaRule type_rule(const Value& argument) {
  static const std::map<std::string_view, Kind> types{
      {"null", Kind::null},     {"boolean", Kind::boolean}, {"integer", Kind::integer},
      {"number", Kind::number}, {"string", Kind::string},   {"array", Kind::list},
      {"object", Kind::record},
  };
  std::set<Kind> kinds;
  for (const Value& name : as_list(argument)) {
    const auto type = types.find(name.get<std::string>());
    if (type == types.end()) fail("There is no type {}.", to_json(name));
    kinds.insert(type->second);
    if (type->second == Kind::number) kinds.insert(Kind::integer);
  }
  return rule("must be of type " + to_json(argument), [kinds](const Value& value) {
    const bool whole = is_number(value) && std::trunc(value.number()) == value.number();
    return kinds.contains(whole ? Kind::integer : value.kind());
  });
}

/// A keyword that bounds a number, or the size of a string, array or object.
struct Bound {
  std::string_view keyword;
  Kind kind;
  bool (*holds)(double measure, double bound);
  const char* complaint;
};

constexpr auto kAtLeast = [](double measure, double bound) { return measure >= bound; };
constexpr auto kAtMost = [](double measure, double bound) { return measure <= bound; };

/// As decimals mean it: 19.99 is a multiple of 0.01, though their doubles leave a remainder.
bool is_multiple(double number, double unit) {
  const double quotient = number / unit;
  return std::abs(quotient - std::round(quotient)) <= 1e-15 * std::abs(quotient);
}

constexpr std::array<Bound, 11> kBounds{{
    {"minimum", Kind::number, kAtLeast, "must be at least {}"},
    {"maximum", Kind::number, kAtMost, "must be at most {}"},
    {"exclusiveMinimum", Kind::number, [](double a, double b) { return a > b; }, "must be over {}"},
    {"exclusiveMaximum", Kind::number, [](double a, double b) { return a < b; },
     "must be under {}"},
    {"multipleOf", Kind::number, is_multiple, "must be a multiple of {}"},
    {"minLength", Kind::string, kAtLeast, "must have at least {} characters"},
    {"maxLength", Kind::string, kAtMost, "must have at most {} characters"},
    {"minItems", Kind::list, kAtLeast, "must have at least {} items"},
    {"maxItems", Kind::list, kAtMost, "must have at most {} items"},
    {"minProperties", Kind::record, kAtLeast, "must have at least {} properties"},
    {"maxProperties", Kind::record, kAtMost, "must have at most {} properties"},
}};

SchemaRule bound_rule(const Bound& bound, double limit) {
  if (bound.keyword == "multipleOf" && limit <= 0) fail("It must be over 0.");
  return rule(fmt::format(fmt::runtime(bound.complaint), limit),
              [&bound, limit](const Value& value) {
                if ((is_number(value) ? Kind::number : value.kind()) != bound.kind) return true;
                const auto* fields = value.get_if<Row>();
                const Value size = fields != nullptr ? Value(fields->size()) : value["length"];
                return bound.holds((is_number(value) ? value : size).number(), limit);
              });
}

SchemaRule text_rule(std::string complaint, std::function<bool(const std::string&)> holds) {
  return rule(std::move(complaint), [holds = std::move(holds)](const Value& value) {
    return value.kind() != Kind::string || holds(value.get<std::string>());
  });
}

/// `text` starts with the digits of yyyy-mm-dd.
bool is_in_calendar(const std::string& text) {
  const auto part = [&](std::size_t at, std::size_t size) {
    return std::stoi(text.substr(at, size));
  };
  return (std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2)).ok();
}

/// Any other format only describes, as the standard has it. A time may lack its zone, which few
/// documents state.
SchemaRule format_rule(const std::string& format) {
  const std::string date = R"(\d{4}-\d\d-\d\d)";
  const std::string time =
      R"(([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)?)";
  const Row patterns{{"date", date},
                     {"time", time},
                     {"date-time", date + "[Tt]" + time},
                     {"email", R"([^\s@]+@[^\s@.]+(\.[^\s@.]+)*)"},
                     {"uri", R"([A-Za-z][A-Za-z\d+.-]*:\S*)"},
                     {"uuid", R"((?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})"}};
  if (patterns[format].is_null()) return [](const Value&) { return std::nullopt; };
  const Regex pattern = Regex::ecmascript("^(" + patterns.get<std::string>(format) + ")$");
  return text_rule(fmt::format("must have the format \"{}\"", format),
                   [pattern, dated = format.starts_with("date")](const std::string& text) {
                     return pattern.occurs_in(text) && (!dated || is_in_calendar(text));
                   });
}

SchemaRule required_rule(const List& names) {
  std::vector<std::string> required;
  for (const Value& name : names) required.push_back(name.get<std::string>());
  return [required](const Value& value) -> std::optional<SchemaFault> {
    const auto* fields = value.get_if<Row>();
    for (const std::string& name : required) {
      if (fields != nullptr && fields->find(name) == nullptr) return {{"lacks " + to_json(name)}};
    }
    return std::nullopt;
  };
}

bool has_no_repeats(const Value& value) {
  std::set<std::string> seen;
  return value.kind() != Kind::list ||
         std::ranges::all_of(value.get<List>(),
                             [&](const Value& item) { return seen.insert(identity(item)).second; });
}

}  // namespace

SchemaRule assertion(std::string_view keyword, const Value& argument) {
  for (const Bound& bound : kBounds) {
    if (bound.keyword == keyword) return bound_rule(bound, argument.number());
  }
  if (keyword == "type") return type_rule(argument);
  if (keyword == "const") return one_of_values({argument}, "must be " + to_json(argument));
  if (keyword == "enum") {
    return one_of_values(argument.get<List>(), "must be one of " + to_json(argument));
  }
  if (keyword == "required") return required_rule(argument.get<List>());
  if (keyword == "format") return format_rule(argument.get<std::string>());
  if (keyword == "pattern") {
    const Regex pattern = Regex::ecmascript(argument.get<std::string>());
    return text_rule("must match " + to_json(argument),
                     [pattern](const std::string& text) { return pattern.occurs_in(text); });
  }
  if (keyword == "uniqueItems") {
    return rule("must not repeat an item", [unique = argument.get<bool>()](const Value& value) {
      return !unique || has_no_repeats(value);
    });
  }
  return {};
}

bool is_annotation(std::string_view keyword) {
  static constexpr std::array kAnnotations{
      "$comment",         "$defs",         "$schema",     "contentEncoding",
      "contentMediaType", "default",       "definitions", "deprecated",
      "description",      "discriminator", "example",     "examples",
      "propertyOrdering", "readOnly",      "title",       "writeOnly"};
  return keyword.starts_with("x-") || std::ranges::count(kAnnotations, keyword) > 0;
}

List as_list(const Value& value) {
  return value.kind() == Kind::list ? value.get<List>() : List(1, value);
}

}  // namespace octavo
