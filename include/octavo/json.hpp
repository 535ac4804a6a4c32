#pragma once

#include <string>
#include <string_view>

#include "octavo/row.hpp"

namespace octavo {

/// Objects become records and arrays lists. Throws Error, with the line and column of the fault.
Value parse_json(std::string_view text);

/// Binary fields are left out, and entity offsets count code points. `indent` 0 gives one line.
std::string to_json(const Value& value, int indent = 0);

}  // namespace octavo
