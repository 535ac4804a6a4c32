#include "text/breaks.hpp"

#include <algorithm>
#include <span>

#include "base/utf8.hpp"
#include "text/box_ranges.hpp"
#include "text/regex.hpp"

namespace octavo {
namespace {

/// Full lines of one paragraph differ in their count of characters, but seldom by more than this.
constexpr double kLeastFill = 0.7;
/// The characters that a line is taken to have room for, where no running text shows how many.
constexpr double kPageWidth = 64;
/// The lines on either side that may show it.
constexpr std::size_t kReach = 4;

using Lines = std::span<const std::string_view>;

bool has(const Regex& pattern, std::string_view text) { return !pattern.find_all(text).empty(); }

double length(std::string_view text) { return static_cast<double>(count_code_points(text)); }

/// The room for a line around `lines[at]`.
double column_width(Lines lines, std::size_t at) {
  static const Regex carries_on(R"(^\p{Ll}++(?![@.:]\S))");
  const std::size_t first = at - std::min(at, kReach);
  double longest = 0;
  bool running = false;
  for (std::size_t i = first; i < std::min(lines.size(), at + kReach + 2); ++i) {
    longest = std::max(longest, length(lines[i]));
    running = running || has(carries_on, lines[i]);
  }
  return running ? longest : kPageWidth;
}

/// `in_block` says that the line before `lines[at]` was ended deliberately.
bool is_deliberate(Lines lines, std::size_t at, bool in_block) {
  static const Regex closing(R"(^[\p{Lu}\d].*(?<=[\p{L}\p{M}\d])$)");
  static const Regex opening(R"(^[\p{Lu}\d].*(?<![,;])$)");
  static const Regex prose(R"((?<!\S)\p{Ll}{3,}+(?![@.]\S))");
  const std::string_view line = lines[at];
  const std::string_view next = lines[at + 1];
  const std::string_view last = line.substr(line.find_last_of(" \t") + 1);
  const std::string_view first = next.substr(0, next.find_first_of(" \t"));
  if (!has(closing, last) || !has(opening, first)) return false;
  // A lone word is as likely the rest of a name in a narrow cell.
  if (first == next && !in_block) return false;
  // A heading in large type is short beside other lines, so running text is its own measure.
  const bool running = has(prose, line) || has(prose, next);
  const double width = running ? length(next) : column_width(lines, at);
  return length(line) + 1 + length(first) < kLeastFill * width;
}

}  // namespace

std::vector<std::size_t> deliberate_breaks(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = trimmed(text.substr(begin, end - begin));
    if (!line.empty()) lines.push_back(line);
  }
  std::vector<std::size_t> breaks;
  bool ended = false;
  for (std::size_t at = 0; at + 1 < lines.size(); ++at) {
    ended = is_deliberate(lines, at, ended);
    if (ended) breaks.push_back(lines[at].data() + lines[at].size() - text.data());
  }
  return breaks;
}

}  // namespace octavo
