/// The keywords of JSON Schema that test a value without the help of another schema.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "octavo/row.hpp"

namespace octavo {

struct SchemaFault {
  std::string complaint;  ///< Continues a sentence whose subject is the value.
  std::string pointer;    ///< Where that value lies in the one that was tested.
};
using SchemaRule = std::function<std::optional<SchemaFault>(const Value&)>;

/// The rule that `keyword` stands for; empty if it is not one of these. Throws Error if `argument`
/// does not suit it.
SchemaRule assertion(std::string_view keyword, const Value& argument);

/// Whether `keyword` only describes.
bool is_annotation(std::string_view keyword);

/// `value` itself if it is a list, and otherwise a list of it.
List as_list(const Value& value);

}  // namespace octavo
