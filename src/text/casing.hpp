#pragma once

#include <string>
#include <string_view>

namespace octavo {

/// If over 60% of the cased letters are capitals, `text` with "JOHN" as "John", which cased models
/// read far better. Every character keeps its offset.
std::string calm_capitals(std::string_view text);

}  // namespace octavo
