#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "octavo/row.hpp"

namespace octavo {

/// A JSON Schema, of draft 2020-12 or as much of draft 7 as agrees with it. Any thread may use it.
class JsonSchema {
 public:
  /// Throws Error if `text` is no schema, has a keyword that would go unchecked, or has a `$ref`
  /// that leads outside it. Nothing is ever fetched.
  explicit JsonSchema(std::string_view text);

  const Value& source() const { return source_; }
  /// The first way in which `value` breaks the schema; "" if there is none. It names the place, as
  /// a JSON Pointer, and never quotes the value.
  std::string fault_in(const Value& value) const;
  /// Whether it keeps the rules of OpenAI's strict mode: every object is closed, and needs all of
  /// its properties.
  bool is_strict() const;
  /// The type of a table's column for its values, as ArrowColumn::shape takes it.
  Value shape() const;

 private:
  class Compiler;

  Value source_;
  std::shared_ptr<const Compiler> compiled_;
};

}  // namespace octavo
