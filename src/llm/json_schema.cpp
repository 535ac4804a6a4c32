#include "llm/json_schema.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "llm/schema_keywords.hpp"
#include "octavo/json.hpp"
#include "text/regex.hpp"

namespace octavo {
namespace {

using Verdict = std::optional<SchemaFault>;

// `$ref` lets a short schema stand for an endless or enormous one. Real ones stay far below these.
constexpr int kMaxDepth = 400;
constexpr int kMaxSteps = 5'000'000;
constexpr int kMaxColumns = 10'000;
constexpr int kDeepestColumn = 32;  // Arrow's readers refuse more than 64 levels.

/// What is left of the work that one check may do.
struct Allowance {
  int depth = kMaxDepth;
  int steps = kMaxSteps;
};
using Check = std::function<Verdict(const Value&, Allowance&)>;

Verdict within(std::string_view name, Verdict verdict) {
  if (verdict) verdict->pointer = fmt::format("/{}{}", name, verdict->pointer);
  return verdict;
}

Verdict passes(const Value& /*value*/, Allowance& /*left*/) { return std::nullopt; }

Check all_of(std::vector<Check> checks) {
  return [checks = std::move(checks)](const Value& value, Allowance& left) {
    if (--left.depth < 0 || --left.steps < 0) {
      fail("The schema refers to itself too deeply or too often to check the reply.");
    }
    Verdict verdict;
    for (auto check = checks.begin(); check != checks.end() && !verdict; ++check) {
      verdict = (*check)(value, left);
    }
    ++left.depth;
    return verdict;
  };
}

/// With no match, the fault that lies deepest is the likeliest to be the real one.
Check some_of(std::vector<Check> checks, bool only_one) {
  return [checks = std::move(checks), only_one](const Value& value, Allowance& left) -> Verdict {
    Verdict deepest;
    int matches = 0;
    for (const Check& check : checks) {
      Verdict verdict = check(value, left);
      if (!verdict && !only_one) return std::nullopt;
      if (!verdict) {
        ++matches;
      } else if (!deepest || verdict->pointer.size() > deepest->pointer.size()) {
        deepest = std::move(verdict);
      }
    }
    if (matches > 1) return {{"must fit only one schema of `oneOf`"}};
    return matches == 1 ? std::nullopt : deepest;
  };
}

Check on_properties(std::function<bool(const std::string&)> chosen, const Check& check) {
  return [chosen = std::move(chosen), check](const Value& value, Allowance& left) -> Verdict {
    if (value.kind() != Kind::record) return std::nullopt;
    for (const auto& [name, field] : value.get<Row>()) {
      if (!chosen(name)) continue;
      if (Verdict verdict = check(field, left)) return within(name, verdict);
    }
    return std::nullopt;
  };
}

Check on_items(std::size_t begin, std::size_t end, const Check& check) {
  return [=](const Value& value, Allowance& left) -> Verdict {
    const auto* items = value.get_if<List>();
    for (std::size_t i = begin; items != nullptr && i < std::min(end, items->size()); ++i) {
      if (Verdict verdict = check((*items)[i], left)) return within(std::to_string(i), verdict);
    }
    return std::nullopt;
  };
}

/// One step of a JSON Pointer in a URI's fragment, without its escapes.
std::string unescaped(std::string_view step) {
  std::string name;
  for (std::size_t i = 0; i < step.size(); ++i) {
    const std::string_view rest = step.substr(i + 1, 2);
    unsigned char byte = step[i];
    if (byte == '%') {
      std::from_chars(rest.data(), rest.data() + rest.size(), byte, 16);
      i += 2;
    } else if (byte == '~') {
      byte = rest.starts_with('1') ? '/' : '~';
      ++i;
    }
    name += static_cast<char>(byte);
  }
  return name;
}

Value referent(const Value& root, std::string_view reference) {
  if (reference != "#" && !reference.starts_with("#/")) {
    fail("\"{}\" is not a pointer within the schema. Put what it names in `$defs`.", reference);
  }
  Value target = root;
  for (std::size_t at = 1; at < reference.size();) {
    const std::size_t end = std::min(reference.find('/', at + 1), reference.size());
    target = target[unescaped(reference.substr(at + 1, end - at - 1))];
    at = end;
  }
  if (target.is_null()) fail("\"{}\" leads to nothing.", reference);
  return target;
}

template <class T>
T field_or_empty(const Value& schema, std::string_view keyword) {
  const Value field = schema[keyword];
  return field.is_null() ? T() : field.get<T>();
}

/// Works out a schema's shape. `open_` holds the references that lead to the current place.
class Shaper {
 public:
  explicit Shaper(Value root) : root_(std::move(root)) {}

  Value shape(const Value& schema, int depth = 0) {
    if (++columns_ > kMaxColumns || depth > kDeepestColumn) return {};
    if (const Value reference = schema["$ref"]; !reference.is_null()) {
      const auto& name = reference.get<std::string>();
      if (std::ssize(open_) == kMaxDepth || !open_.insert(name).second) return {};
      Value found = shape(referent(root_, name), depth);
      open_.erase(name);
      return found;
    }
    List types = schema["type"].is_null() ? List() : as_list(schema["type"]);
    std::erase_if(types, is_null_type);
    if (types.size() != 1) return types.empty() ? shape_of_only_option(schema, depth) : Value();
    const auto& type = types[0].get<std::string>();
    if (type == "array") {
      return schema["prefixItems"].is_null() ? List(1, shape(schema["items"], depth + 1)) : Value();
    }
    if (type != "object") return type;
    Row fields;
    for (const auto& [name, field] : field_or_empty<Row>(schema, "properties")) {
      fields.set(name, shape(field, depth + 1));
    }
    return fields.empty() ? Value() : fields;
  }

 private:
  static bool is_null_type(const Value& type) { return to_json(type) == "\"null\""; }

  Value shape_of_only_option(const Value& schema, int depth) {
    List options;
    for (const char* keyword : {"anyOf", "oneOf", "allOf"}) {
      for (const Value& option : field_or_empty<List>(schema, keyword)) {
        if (!is_null_type(option["type"])) options.push_back(option);
      }
    }
    const auto values = field_or_empty<List>(schema, "enum");
    const auto is_text = [](const Value& v) { return v.kind() == Kind::string || v.is_null(); };
    if (!values.empty() && std::ranges::all_of(values, is_text)) return "string";
    return options.size() == 1 ? shape(options[0], depth + 1) : Value();
  }

  Value root_;
  std::set<std::string> open_{"#"};
  int columns_ = 0;
};

}  // namespace

/// Turns each keyword into a function, so that a faulty schema shows before the first request.
class JsonSchema::Compiler {
 public:
  explicit Compiler(const Value& root) : root_(root), strict_(!root["properties"].is_null()) {
    reference("#");
    while (!pending_.empty()) {
      const std::string name = pending_.extract(pending_.begin()).value();
      checks_[name] = compile(referent(root_, name), name);
    }
  }

  const Check& root() const { return checks_.at("#"); }
  bool strict() const { return strict_; }

 private:
  /// A fault that already says where it is.
  struct Placed : Error {
    using Error::Error;
  };

  Check reference(const std::string& name) {
    referent(root_, name);
    const auto [entry, is_new] = checks_.try_emplace(name);
    if (is_new) pending_.insert(name);
    return std::cref(entry->second);
  }

  Check compile(const Value& schema, const std::string& place) {
    if (const bool* allowed = schema.get_if<bool>()) {
      if (*allowed) return passes;
      return [](const Value&, Allowance&) -> Verdict { return {{"is not allowed"}}; };
    }
    if (schema.kind() != Kind::record) fail<Placed>("{} must be an object or a boolean.", place);
    std::vector<Check> checks;
    for (const auto& [keyword, argument] : schema.get<Row>()) {
      if (is_annotation(keyword) || (keyword == "$id" && place == "#")) continue;
      const std::string here = fmt::format("{}/{}", place, keyword);
      try {
        checks.push_back(compile_keyword(schema, keyword, here));
      } catch (const Placed&) {
        throw;
      } catch (const Error& error) {
        fail<Placed>("{}: {}", here, error.what());
      }
    }
    note_strictness(schema);
    return all_of(std::move(checks));
  }

  std::vector<Check> compile_each(const Value& schemas, const std::string& place) {
    std::vector<Check> checks;
    for (const Value& schema : schemas.get<List>()) {
      checks.push_back(compile(schema, fmt::format("{}/{}", place, checks.size())));
    }
    if (checks.empty()) fail("It needs at least one schema.");
    return checks;
  }

  Check compile_keyword(const Value& schema, const std::string& keyword, const std::string& place) {
    const Value argument = schema[keyword];
    if (const SchemaRule rule = assertion(keyword, argument)) {
      return [rule](const Value& value, Allowance&) { return rule(value); };
    }
    if (keyword == "$ref") return reference(argument.get<std::string>());
    if (keyword == "allOf") return all_of(compile_each(argument, place));
    if (keyword == "anyOf" || keyword == "oneOf") {
      return some_of(compile_each(argument, place), keyword == "oneOf");
    }
    if (keyword == "not") {
      return [check = compile(argument, place)](const Value& value, Allowance& left) -> Verdict {
        if (check(value, left)) return std::nullopt;
        return {{"must not fit the schema of `not`"}};
      };
    }
    if (keyword == "items") {
      if (argument.kind() == Kind::list) fail("Write a list of schemas as `prefixItems`.");
      const std::size_t first = field_or_empty<List>(schema, "prefixItems").size();
      return on_items(first, SIZE_MAX, compile(argument, place));
    }
    if (keyword == "prefixItems") {
      std::vector<Check> checks = compile_each(argument, place);
      for (std::size_t i = 0; i < checks.size(); ++i) checks[i] = on_items(i, i + 1, checks[i]);
      return all_of(std::move(checks));
    }
    if (keyword == "properties" || keyword == "patternProperties") {
      std::vector<Check> checks;
      for (const auto& [name, field] : argument.get<Row>()) {
        checks.push_back(on_properties(matcher(name, keyword != "properties"),
                                       compile(field, fmt::format("{}/{}", place, name))));
      }
      return all_of(std::move(checks));
    }
    if (keyword == "additionalProperties") {
      return on_properties(unmatched_by(schema), compile(argument, place));
    }
    if (keyword == "nullable") fail(R"(Write a list of types, such as ["string", "null"].)");
    fail("Octavo does not check this keyword. Leave it out, or start its name with \"x-\".");
  }

  using Matcher = std::function<bool(const std::string&)>;

  static Matcher matcher(const std::string& key, bool is_pattern) {
    if (!is_pattern) return [key](const std::string& name) { return name == key; };
    return [pattern = Regex::ecmascript(key)](const std::string& name) {
      return pattern.occurs_in(name);
    };
  }

  static Matcher unmatched_by(const Value& schema) {
    std::vector<Matcher> matchers;
    for (const std::string_view keyword : {"properties", "patternProperties"}) {
      for (const auto& [key, unused] : field_or_empty<Row>(schema, keyword)) {
        matchers.push_back(matcher(key, keyword != "properties"));
      }
    }
    return [matchers](const std::string& name) {
      return std::ranges::none_of(matchers, [&](const Matcher& matches) { return matches(name); });
    };
  }

  void note_strictness(const Value& schema) {
    static const std::set<std::string_view> allowed{"$defs", "$ref",        "additionalProperties",
                                                    "anyOf", "description", "enum",
                                                    "items", "properties",  "required",
                                                    "title", "type"};
    const auto& keywords = schema.get<Row>();
    for (const auto& [keyword, unused] : keywords) strict_ &= allowed.contains(keyword);
    if (keywords.find("$ref") != nullptr) {
      strict_ &= keywords.size() == 1;
    } else if (keywords.find("anyOf") == nullptr) {
      strict_ &= keywords.find("type") != nullptr;
    }
    const std::string type = to_json(schema["type"]);
    if (type.find("array") != std::string::npos) strict_ &= keywords.find("items") != nullptr;
    if (type.find("object") == std::string::npos) return;
    const std::size_t properties = field_or_empty<Row>(schema, "properties").size();
    strict_ &= to_json(schema["additionalProperties"]) == "false" &&
               field_or_empty<List>(schema, "required").size() == properties;
  }

  Value root_;
  bool strict_;
  std::map<std::string, Check> checks_;  ///< By reference.
  std::set<std::string> pending_;        ///< Those that are not yet compiled.
};

JsonSchema::JsonSchema(std::string_view text) : source_(parse_json(text)) {
  if (source_.kind() != Kind::record) fail("A schema is a JSON object.");
  compiled_ = std::make_shared<const Compiler>(source_);
  static_cast<void>(fault_in({}));  // Throws for a schema that is only a loop of references.
}

std::string JsonSchema::fault_in(const Value& value) const {
  Allowance allowance;
  const Verdict fault = compiled_->root()(value, allowance);
  if (!fault) return "";
  return fmt::format("{} {}", fault->pointer.empty() ? "it" : fault->pointer, fault->complaint);
}

bool JsonSchema::is_strict() const { return compiled_->strict(); }

Value JsonSchema::shape() const { return Shaper(source_).shape(source_); }

}  // namespace octavo
