#include "pipeline/condition.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/suggest.hpp"
#include "octavo/json.hpp"

namespace octavo {
namespace {

using Check = std::function<bool(const Value&)>;

bool is_number(const Value& value) {
  return value.kind() == Kind::integer || value.kind() == Kind::number;
}

bool is_scalar(const Value& value) {
  return value.is_null() || is_number(value) || value.kind() == Kind::boolean ||
         value.kind() == Kind::string;
}

/// JavaScript's `===`.
bool equal(const Value& a, const Value& b) {
  if (is_number(a) && is_number(b)) return a.number() == b.number();
  return a.kind() == b.kind() && is_scalar(a) && to_json(a) == to_json(b);
}

/// JavaScript's, for a value that exists.
bool truthy(const Value& value) {
  if (is_number(value)) return value.number() != 0 && !std::isnan(value.number());
  if (const auto* text = value.get_if<std::string>()) return !text->empty();
  return value.kind() != Kind::boolean || value.get<bool>();
}

Check parse_check(const std::string& name, const Value& operand) {
  const auto expect = [&](bool met, const char* wanted) {
    if (!met) fail("`{}` takes {}, not {}.", name, wanted, to_json(operand));
  };
  if (name == "exists" || name == "truthy") {
    expect(operand.kind() == Kind::boolean, "true or false");
    return [any = name == "exists", wanted = operand.get<bool>()](const Value& value) {
      return (any || truthy(value)) == wanted;
    };
  }
  if (name == "eq" || name == "ne") {
    expect(is_scalar(operand), "a text, number or boolean");
    return [operand, wanted = name == "eq"](const Value& v) { return equal(v, operand) == wanted; };
  }
  if (name == "in") {
    expect(operand.kind() == Kind::list, "a list");
    return [operand](const Value& value) {
      return std::ranges::any_of(operand.get<List>(), [&](auto& one) { return equal(value, one); });
    };
  }
  if (name == "gt" || name == "gte" || name == "lt" || name == "lte") {
    expect(is_number(operand), "a number");
    return [bound = operand.number(), above = name.starts_with('g'),
            inclusive = name.ends_with('e')](const Value& value) {
      if (!is_number(value)) return false;
      return value.number() == bound ? inclusive
                                     : (above ? value.number() > bound : value.number() < bound);
    };
  }
  fail("There is no test \"{}\". {}", name,
       suggest(name, {"exists", "truthy", "eq", "ne", "in", "gt", "gte", "lt", "lte"}));
}

}  // namespace

Condition::Condition(const Value& description) {
  if (!description.is_null()) test_ = parse(description);
}

Condition::Test Condition::parse(const Value& description) {
  const auto* object = description.get_if<Row>();
  if (object == nullptr) fail("A condition is an object, not {}.", to_json(description));
  for (const auto& [key, operand] : *object) {
    if (key != "all" && key != "any" && key != "not") continue;
    if (object->size() != 1) fail("`{}` must be the only key of its object.", key);
    if (key != "not") return parse_group(key == "all", operand);
    return [inner = parse(operand)](const Row& row, const Row& vars) { return !inner(row, vars); };
  }
  return parse_leaf(*object);
}

Condition::Test Condition::parse_group(bool all, const Value& members) {
  const auto* list = members.get_if<List>();
  if (list == nullptr || list->empty()) fail("`all` and `any` take a list that is not empty.");
  std::vector<Test> tests;
  for (const Value& member : *list) tests.push_back(parse(member));
  return [all, tests = std::move(tests)](const Row& row, const Row& vars) {
    const auto passes = [&](const Test& test) { return test(row, vars); };
    return all ? std::ranges::all_of(tests, passes) : std::ranges::any_of(tests, passes);
  };
}

Condition::Test Condition::parse_leaf(const Row& leaf) {
  const bool of_row = leaf.find("path") != nullptr;
  const auto* subject = leaf[of_row ? "path" : "var"].get_if<std::string>();
  if (subject == nullptr || subject->empty() || (of_row && leaf.find("var") != nullptr)) {
    fail("A test names exactly one of `path` and `var`.");
  }
  (of_row ? paths_ : vars_).push_back(*subject);
  std::vector<Check> checks;
  for (const auto& [key, operand] : leaf) {
    if (key != "path" && key != "var") checks.push_back(parse_check(key, operand));
  }
  if (checks.empty()) fail("The condition on \"{}\" has no test, such as `eq`.", *subject);
  const bool if_missing = checks.size() == 1 && equal(leaf["exists"], false);
  return [=, name = *subject](const Row& row, const Row& vars) {
    const Value value = of_row ? row.at_path(name) : vars[name];
    if (value.is_null()) return if_missing;
    return std::ranges::all_of(checks, [&](const Check& check) { return check(value); });
  };
}

}  // namespace octavo
