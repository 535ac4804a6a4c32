#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace octavo {

/// The sentence that ends a message about a wrong name: the nearest of `names`, or if none is
/// near, all of them.
std::string suggest(std::string_view wrong, const std::vector<std::string>& names);

}  // namespace octavo
