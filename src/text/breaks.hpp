#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace octavo {

/// The ends of the lines that stop between two capitalised words or numbers because the writer
/// ended them, as in an address, a list or a heading, and not because they were full. In doubt, a
/// line counts as wrapped.
std::vector<std::size_t> deliberate_breaks(std::string_view text);

}  // namespace octavo
