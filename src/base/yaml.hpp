#pragma once

#include <string_view>

#include "octavo/row.hpp"

namespace octavo {

/// The first document in `yaml`, as records, lists and strings. Every scalar stays the text that it
/// spells, so that a label such as `no` or `007` survives. Errors call the source `name`.
Value parse_yaml(std::string_view yaml, std::string_view name);

/// A scalar of `parse_yaml` as a number, or Error.
double yaml_number(const Value& scalar);

}  // namespace octavo
