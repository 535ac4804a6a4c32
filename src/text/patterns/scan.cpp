#include "text/patterns/scan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/utf8.hpp"
#include "text/characters.hpp"

namespace octavo::patterns {
namespace {

constexpr double kEditPenalty = 0.85;
constexpr double kRepairPenalty = 0.95;

char32_t plain(char32_t c) {
  if ((c >= U'\u2010' && c <= U'\u2015') || c == U'\u2212' || c == U'\u00AD') return '-';
  if (c >= U'！' && c <= U'～') return c - U'！' + '!';
  for (const char32_t zero : {U'\u0660', U'\u06F0', U'\u0966'}) {  // Arabic, Persian, Devanagari
    if (c >= zero && c <= zero + 9) return c - zero + '0';
  }
  return c;
}

/// Digits and look-alikes that hold a real digit and touch no letter.
struct Run {
  std::size_t end = 0;
  std::size_t digits = 0;  ///< 0 if the word there is no such run.
};

Run run_at(const Scan& scan, std::size_t begin) {
  Run run{begin};
  bool letters = false;
  for (; scan.in_word(run.end) || is_one_of(scan.at(run.end), "|!"); ++run.end) {
    letters |= !is_digit(as_digit(scan.text[run.end]));
    run.digits += is_digit(scan.text[run.end]) ? 1 : 0;
  }
  return {run.end, letters ? 0 : run.digits};
}

std::string repair(const Scan& scan) {
  std::string text = scan.text;
  for (std::size_t begin = 0; begin < text.size();) {
    Run run = run_at(scan, begin);
    std::size_t end = run.end;
    std::size_t digits = 0;
    std::size_t length = 0;
    for (std::size_t from = begin; run.digits > 0; run = run_at(scan, from)) {
      digits += run.digits;
      length += run.end - from;
      end = run.end;
      if (!is_one_of(scan.at(end), " -./")) break;
      from = end + 1;
    }
    if (digits > 0 && 2 * digits >= length) {
      for (std::size_t i = begin; i < end; ++i) text[i] = as_digit(text[i]);
    }
    begin = end + 1;
  }
  return text;
}

}  // namespace

char as_digit(char c) {
  const std::size_t found = std::string_view("OoQDIli|!ZzSsGbBgq").find(c);
  return found == std::string_view::npos ? c : "000011111225566899"[found];
}

Scan::Scan(std::string_view source, const PatternOptions& given) : options(given) {
  std::size_t spaces = 0;
  for (std::size_t next = 0; next < source.size();) {
    const std::size_t begin = next;
    const char32_t c = plain(next_code_point(source, next));
    spaces = is_white_space(c) ? spaces + 1 : 0;
    if (spaces <= 1) append_utf8(text, spaces == 1 ? ' ' : c);
    if (c == '\n' || c == '\r' || c == '\f') text.back() = '\n';
    if ((c == '\t' || spaces >= 3) && text.back() == ' ') text.back() = '\t';
    origin.resize(text.size(), begin);
    word_bytes.resize(text.size(), is_alphanumeric(c) && !is_unspaced(c));
  }
  origin.push_back(source.size());
  repaired = options.ocrTolerant ? repair(*this) : text;
}

void Scan::add(Candidate candidate, std::string_view reading) {
  const std::size_t length = candidate.end - candidate.begin;
  if (text.compare(candidate.begin, length, reading.substr(candidate.begin, length)) != 0) {
    candidate.score *= kRepairPenalty;
  } else if (reading.data() != text.data()) {
    return;  // It was found in `text` too.
  }
  candidate.score *= std::pow(kEditPenalty, candidate.edits);
  found.push_back(std::move(candidate));
}

void Scan::add_all(const Regex& pattern, const char* label, double score,
                   std::string_view reading) {
  for (const auto [begin, end] : pattern.find_all(reading)) {
    add({{begin, end, label, score}}, reading);
  }
}

std::vector<std::string_view> Scan::readings() const {
  if (repaired == text) return {text};
  return {text, repaired};
}

}  // namespace octavo::patterns
