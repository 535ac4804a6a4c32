#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace octavo {

/// Red, green, blue.
using Colour = std::array<std::uint8_t, 3>;

/// An opaque CSS colour: a name, "#rgb", "#rrggbb", "rgb(...)" or "hsl(...)". Throws Error.
Colour parse_colour(std::string_view text);
/// As "#rrggbb".
std::string to_css(Colour colour);

/// The colour of an entity group, or of any other name: the same in every run.
Colour colour_for_group(std::string_view group);
/// The hues of the groups that have one of their own, by lower-case name.
std::span<const std::pair<std::string_view, int>> group_hues();
/// Black or white, whichever can be read on `background`.
Colour ink_on(Colour background);

}  // namespace octavo
