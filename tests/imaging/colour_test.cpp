#include "imaging/colour.hpp"

#include <gmock/gmock.h>

#include "octavo/error.hpp"

namespace octavo {
namespace {

TEST(Colour, ReadsCss) {
  for (const char* red :
       {"red", "Red", "#f00", "#FF0000", "rgb(255, 0, 0)", "rgb(255 0 0)", "hsl(360, 100%, 50%)"}) {
    EXPECT_EQ(to_css(parse_colour(red)), "#ff0000") << red;
  }
  for (const char* bad :
       {"", "ed", "#ff00", "#ff000g", "rgb(256, 0, 0)", "rgb(1, 2, 3) x", "transparent"}) {
    EXPECT_THROW(parse_colour(bad), Error) << bad;
  }
}

TEST(Colour, GroupsHaveScaleDpTsHues) {
  const auto hue = [](int degrees) {
    return parse_colour("hsl(" + std::to_string(degrees) + ", 70%, 45%)");
  };
  EXPECT_EQ(to_css(colour_for_group("PERSON")), "#2263c3");
  EXPECT_EQ(colour_for_group("Phone-Number"), hue(36));
  // The hashes are Java's and JavaScript's: 79101, -305763038 and, with a surrogate pair, 1772899.
  EXPECT_EQ(colour_for_group("PER"), hue(79101 % 360));
  EXPECT_EQ(colour_for_group("vehicle plate"), hue(305763038 % 360));
  EXPECT_EQ(colour_for_group("😀"), hue(1772899 % 360));
}

}  // namespace
}  // namespace octavo
