#include "imaging/colour.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"

namespace octavo {
namespace {

/// The named colours of CSS.
constexpr std::string_view kNames =
    " aliceblue:f0f8ff antiquewhite:faebd7 aqua:00ffff aquamarine:7fffd4 azure:f0ffff beige:f5f5dc"
    " bisque:ffe4c4 black:000000 blanchedalmond:ffebcd blue:0000ff blueviolet:8a2be2 brown:a52a2a"
    " burlywood:deb887 cadetblue:5f9ea0 chartreuse:7fff00 chocolate:d2691e coral:ff7f50"
    " cornflowerblue:6495ed cornsilk:fff8dc crimson:dc143c cyan:00ffff darkblue:00008b"
    " darkcyan:008b8b darkgoldenrod:b8860b darkgray:a9a9a9 darkgreen:006400 darkgrey:a9a9a9"
    " darkkhaki:bdb76b darkmagenta:8b008b darkolivegreen:556b2f darkorange:ff8c00"
    " darkorchid:9932cc darkred:8b0000 darksalmon:e9967a darkseagreen:8fbc8f darkslateblue:483d8b"
    " darkslategray:2f4f4f darkslategrey:2f4f4f darkturquoise:00ced1 darkviolet:9400d3"
    " deeppink:ff1493 deepskyblue:00bfff dimgray:696969 dimgrey:696969 dodgerblue:1e90ff"
    " firebrick:b22222 floralwhite:fffaf0 forestgreen:228b22 fuchsia:ff00ff gainsboro:dcdcdc"
    " ghostwhite:f8f8ff gold:ffd700 goldenrod:daa520 gray:808080 green:008000 greenyellow:adff2f"
    " grey:808080 honeydew:f0fff0 hotpink:ff69b4 indianred:cd5c5c indigo:4b0082 ivory:fffff0"
    " khaki:f0e68c lavender:e6e6fa lavenderblush:fff0f5 lawngreen:7cfc00 lemonchiffon:fffacd"
    " lightblue:add8e6 lightcoral:f08080 lightcyan:e0ffff lightgoldenrodyellow:fafad2"
    " lightgray:d3d3d3 lightgreen:90ee90 lightgrey:d3d3d3 lightpink:ffb6c1 lightsalmon:ffa07a"
    " lightseagreen:20b2aa lightskyblue:87cefa lightslategray:778899 lightslategrey:778899"
    " lightsteelblue:b0c4de lightyellow:ffffe0 lime:00ff00 limegreen:32cd32 linen:faf0e6"
    " magenta:ff00ff maroon:800000 mediumaquamarine:66cdaa mediumblue:0000cd mediumorchid:ba55d3"
    " mediumpurple:9370db mediumseagreen:3cb371 mediumslateblue:7b68ee mediumspringgreen:00fa9a"
    " mediumturquoise:48d1cc mediumvioletred:c71585 midnightblue:191970 mintcream:f5fffa"
    " mistyrose:ffe4e1 moccasin:ffe4b5 navajowhite:ffdead navy:000080 oldlace:fdf5e6 olive:808000"
    " olivedrab:6b8e23 orange:ffa500 orangered:ff4500 orchid:da70d6 palegoldenrod:eee8aa"
    " palegreen:98fb98 paleturquoise:afeeee palevioletred:db7093 papayawhip:ffefd5"
    " peachpuff:ffdab9 peru:cd853f pink:ffc0cb plum:dda0dd powderblue:b0e0e6 purple:800080"
    " rebeccapurple:663399 red:ff0000 rosybrown:bc8f8f royalblue:4169e1 saddlebrown:8b4513"
    " salmon:fa8072 sandybrown:f4a460 seagreen:2e8b57 seashell:fff5ee sienna:a0522d silver:c0c0c0"
    " skyblue:87ceeb slateblue:6a5acd slategray:708090 slategrey:708090 snow:fffafa"
    " springgreen:00ff7f steelblue:4682b4 tan:d2b48c teal:008080 thistle:d8bfd8 tomato:ff6347"
    " turquoise:40e0d0 violet:ee82ee wheat:f5deb3 white:ffffff whitesmoke:f5f5f5 yellow:ffff00"
    " yellowgreen:9acd32";

/// The hues that ScaleDP-TS gives to common entity groups.
constexpr std::pair<std::string_view, int> kHues[] = {
    {"credit_card", 0},   {"account_number", 18}, {"account", 18},
    {"phone_number", 36}, {"phone", 36},          {"id", 54},
    {"passport", 72},     {"driver_license", 90}, {"zip_code", 108},
    {"postcode", 108},    {"location", 126},      {"address", 144},
    {"url", 162},         {"email", 180},         {"person_title", 198},
    {"person", 216},      {"person_name", 216},   {"ip_address", 234},
    {"ip", 234},          {"technology", 252},    {"organization", 270},
    {"date", 288},        {"age", 306},           {"medical_condition", 324},
    {"ssn", 342},
};

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

/// Saturation and lightness are percentages.
Colour from_hsl(double hue, double saturation, double lightness) {
  const double reach = saturation / 100 * std::min(lightness, 100 - lightness);
  const auto channel = [&](int phase) {
    const double k = std::fmod(phase + hue / 30, 12);
    const double percent = lightness - reach * std::clamp(std::min(k - 3, 9 - k), -1.0, 1.0);
    return static_cast<std::uint8_t>(std::lround(percent * 255 / 100));
  };
  return {channel(0), channel(8), channel(4)};
}

std::optional<Colour> from_hex(std::string_view digits) {
  if (digits.size() != 3 && digits.size() != 6) return std::nullopt;
  const std::size_t each = digits.size() / 3;
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    const char* first = digits.data() + i * each;
    if (std::from_chars(first, first + each, colour[i], 16).ptr != first + each)
      return std::nullopt;
    if (each == 1) colour[i] *= 0x11;
  }
  return colour;
}

std::optional<Colour> from_css(const std::string& text) {
  if (text.starts_with('#')) return from_hex(std::string_view(text).substr(1));
  if (const auto name = kNames.find(" " + text + ":"); name != std::string_view::npos) {
    return from_hex(kNames.substr(name + text.size() + 2, 6));
  }
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  const auto matches = [&](const char* format) {
    int length = 0;
    // NOLINTNEXTLINE(cert-err34-c): three digits cannot overflow.
    return std::sscanf(text.c_str(), format, &a, &b, &c, &length) == 3 &&
           length == std::ssize(text);
  };
  if (matches("rgb( %3u%*[ ,]%3u%*[ ,]%3u )%n") && std::max({a, b, c}) <= 255) {
    return from_hex(fmt::format("{:02x}{:02x}{:02x}", a, b, c));
  }
  if (matches("hsl( %3u%*[ ,]%3u%%%*[ ,]%3u%% )%n") && std::max(b, c) <= 100)
    return from_hsl(a, b, c);
  return std::nullopt;
}

int hue_for_group(std::string_view group) {
  std::string key = lower_case(group);
  std::ranges::replace_if(key, [](char c) { return c == ' ' || c == '-'; }, '_');
  for (const auto& [name, hue] : kHues) {
    if (name == key) return hue;
  }
  // As in JavaScript: over UTF-16 units, in signed 32 bits.
  std::uint32_t hash = 0;
  for (std::size_t at = 0; at < group.size();) {
    char32_t unit = next_code_point(group, at);
    if (unit > 0xFFFF) {
      hash = hash * 31 + 0xD7C0 + (unit >> 10);
      unit = 0xDC00 + (unit & 0x3FF);
    }
    hash = hash * 31 + unit;
  }
  return std::abs(static_cast<std::int32_t>(hash) % 360);
}

}  // namespace

Colour parse_colour(std::string_view text) {
  if (const auto colour = from_css(lower_case(text))) return *colour;
  fail(R"x("{}" is no colour. Write one as "red", "#f00", "#ff0000" or "rgb(255, 0, 0)".)x", text);
}

std::string to_css(Colour colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
}

Colour colour_for_group(std::string_view group) { return from_hsl(hue_for_group(group), 70, 45); }

std::span<const std::pair<std::string_view, int>> group_hues() { return kHues; }

Colour ink_on(Colour background) {
  const bool is_light = 0.299 * background[0] + 0.587 * background[1] + 0.114 * background[2] > 150;
  return is_light ? Colour{0, 0, 0} : Colour{255, 255, 255};
}

}  // namespace octavo
