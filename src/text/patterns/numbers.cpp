/// Card, identity and phone numbers. From each place where a number may start, a walk of bounded
/// length tries every place where it may end.
#include <algorithm>
#include <array>
#include <span>

#include "text/patterns/scan.hpp"

namespace octavo::patterns {
namespace {

constexpr std::size_t kMaxDigits = 19;
constexpr char kUnknown = '?';

/// How many digits a phone number has in a country, less any leading zero.
struct Plan {
  std::string_view country;
  std::size_t shortest;
  std::size_t longest;
};
constexpr std::array<Plan, 24> kPlans{
    {{"AT", 7, 13},  {"AU", 9, 9}, {"BE", 8, 9},   {"BR", 10, 11}, {"CA", 10, 10}, {"CH", 9, 9},
     {"CN", 10, 11}, {"CZ", 9, 9}, {"DE", 7, 11},  {"DK", 8, 8},   {"ES", 9, 9},   {"FR", 9, 9},
     {"GB", 9, 10},  {"IE", 7, 9}, {"IN", 10, 10}, {"IT", 8, 10},  {"JP", 9, 10},  {"MX", 10, 10},
     {"NL", 9, 9},   {"NO", 8, 8}, {"PL", 9, 9},   {"PT", 9, 9},   {"UA", 9, 9},   {"US", 10, 10}}};

struct Number {
  std::size_t begin = 0;
  std::string digits;
  std::string shape;       ///< The length of each group, as a digit; ':' and up for ten and more.
  std::string separators;  ///< One for each gap.
  int edits = 0;
  bool plus = false;

  bool known() const { return digits.find(kUnknown) == std::string::npos; }
  bool separated() const { return shape.size() > 1; }
  int value(std::size_t from, std::size_t count) const {
    return std::stoi(digits.substr(from, count));
  }
};

bool passes_luhn(const Number& number) {
  int sum = 0;
  for (std::size_t i = 0; i < number.digits.size(); ++i) {
    const int digit = number.digits[number.digits.size() - 1 - i] - '0';
    sum += i % 2 == 0 ? digit : digit * 2 % 10 + digit / 5;
  }
  return sum % 10 == 0;
}

bool is_pesel(const Number& number) {
  int sum = 0;
  for (std::size_t i = 0; i < 11; ++i) sum += (number.digits[i] - '0') * ("13791379131"[i] - '0');
  const int month = number.value(2, 2);  // 20 is added for each century after the 1900s.
  const int century = month > 80 ? 1800 : 1900 + month / 20 * 100;
  return sum % 10 == 0 && is_date(century + number.value(0, 2), month % 20, number.value(4, 2));
}

bool is_ssn(const Number& number) {
  const int area = number.value(0, 3);
  return area != 0 && area != 666 && area < 900 && number.value(3, 2) != 0 &&
         number.value(5, 4) != 0;
}

bool is_grouped_as_card(std::string_view shape) {
  return shape == "465" || shape == "464" ||
         (shape.find_first_not_of('4') >= shape.size() - 1 && shape.back() <= '4');
}

/// As in the head of a table.
bool is_row_of_years(const Number& number) {
  return number.separators.find('-') == std::string::npos && number.separated() &&
         std::ranges::all_of(std::array{0, 4, 8}, [&](int at) {
           return number.digits.compare(at, 2, "19") == 0 ||
                  number.digits.compare(at, 2, "20") == 0;
         });
}

/// Whether people write phone numbers so, more than they do amounts.
bool looks_dialled(const Number& number) {
  const std::string& gaps = number.separators;
  const auto has = [&](const char* set) { return gaps.find_first_of(set) != std::string::npos; };
  // A North American number ends after ten digits, whatever follows it.
  const bool bracketed = gaps.starts_with(')') && !number.plus && number.shape.starts_with("334");
  if ((bracketed && number.shape.size() > 3) ||
      (number.shape.starts_with("1334") && number.shape.size() > 4))
    return false;
  if (number.plus || !number.separated() || has(")")) return true;
  if (has("\t") || (has(".") && has(" -/"))) return false;
  constexpr std::array kShapes{"334", "1334", "333", "2322", "344"};
  return std::ranges::count(kShapes, number.shape) > 0 ||
         (number.digits[0] == '0' && number.shape[0] > '1') || (gaps.size() >= 2 && !has(" \n/"));
}

class Walk {
 public:
  Walk(Scan& scan, std::string_view reading)
      : scan_(scan), options_(scan.options), text_(reading) {}

  void from(std::size_t first) {
    if (!may_start(first)) return;
    Number number{.begin = first, .shape = "0"};
    if (at(number.begin - 1) == '(' && text_.substr(first, 6).find(')') != std::string::npos) {
      --number.begin;
    }
    number.plus = at(number.begin - 1) == '+' || at(first - 1) == '+';
    number.begin -= at(number.begin - 1) == '+' ? 1 : 0;
    extend(number, first);
  }

 private:
  char at(std::size_t index) const { return index < text_.size() ? text_[index] : ' '; }
  bool is_letter(std::size_t index) const { return scan_.in_word(index) && !is_digit(at(index)); }
  bool may_edit(const Number& number) const {
    return options_.ocrTolerant && number.edits < options_.maxEdits;
  }
  /// Whether a junk symbol may stand for a digit.
  bool is_junk(std::size_t index) const {
    if (is_one_of(at(index), "*#?%&$@~^")) return true;
    return options_.generous && is_letter(index) && !is_letter(index - 1) && !is_letter(index + 1);
  }

  bool may_start(std::size_t first) const {
    if (!is_digit(at(first))) return is_letter(first) && is_junk(first) && !is_digit(at(first - 1));
    if (is_digit(at(first - 1)) || (is_letter(first - 1) && !options_.generous)) return false;
    if (is_one_of(at(first - 1), "-./") && is_digit(at(first - 2))) return false;
    std::size_t before = first - 2;
    while (first - before < 5 && is_digit(at(before))) --before;
    return at(first - 1) != ' ' || at(before) != '+' || before == first - 2;
  }
  bool may_end(std::size_t end) const {
    if (is_digit(at(end)) || (is_letter(end) && !options_.generous)) return false;
    return !is_one_of(at(end), "-./") || !is_digit(at(end + 1));
  }

  /// Reads the digits that start at `index`, and then each way of going on.
  void extend(Number number, std::size_t index) {
    const std::size_t first = index;
    for (; is_digit(at(index)) && number.digits.size() <= kMaxDigits; ++index) {
      number.digits += at(index);
      ++number.shape.back();
    }
    if (number.digits.size() > kMaxDigits) return;
    if (number.shape.back() > '0' && (index > first || number.digits.back() == kUnknown) &&
        may_end(index))
      judge(number, index);

    if (may_edit(number) && is_junk(index)) {
      Number guessed = number;
      guessed.digits += kUnknown;
      ++guessed.shape.back();
      ++guessed.edits;
      extend(guessed, index + 1);
    }
    if (number.shape.back() == '0') return;
    std::size_t next = index;
    while (next < index + 3 && is_one_of(at(next), " \t\n-./()") && next < text_.size()) ++next;
    if (next > index) {
      cross(number, text_.substr(index, next - index), next);
    } else if (index > first && may_edit(number) && !scan_.in_word(index)) {
      ++number.edits;
      do ++next;  // One character, of however many bytes.
      while ((at(next) & 0xC0) == 0x80);
      extend(number, next);
    }
  }

  void cross(Number number, std::string_view gap, std::size_t next) {
    if (number.shape.size() == 7 || gap.starts_with(". ") || gap.starts_with(".\n")) return;
    const std::size_t telling = gap.find_first_of("()");
    const char mark = gap[std::min(gap.find_first_not_of(" \n"), gap.size() - 1)];
    number.separators += telling != std::string::npos ? ')' : mark;
    if (std::ranges::count(number.separators, '\n') > 1) return;
    number.shape += '0';
    extend(number, next);
  }

  /// Whether it runs into a number that has decimals, or a comma between its thousands.
  bool meets_amount(const Number& number, std::size_t end) const {
    const std::string& gaps = number.separators;
    if (gaps.ends_with('.') && gaps.find(' ') != std::string::npos && number.shape.back() < '3') {
      return true;
    }
    const std::size_t from = number.begin - std::min<std::size_t>(number.begin, 1);
    const std::string_view around = text_.substr(from, end + 1 - from);
    for (std::size_t i = around.find(','); i != std::string::npos; i = around.find(',', i + 1)) {
      const auto digit = [&](std::size_t offset) { return is_digit(at(from + i + offset - 1)); };
      const bool short_start = i > 0 || number.shape[0] == '3';
      const bool short_end = from + i < end || number.shape.back() <= '3';
      if (digit(0) && digit(2) && digit(3) && !digit(5) && short_start && short_end) return true;
    }
    return false;
  }

  void judge(const Number& number, std::size_t end) {
    const std::size_t count = number.digits.size();
    if (count < 7) return;
    const bool separated = number.separated();
    const bool amount = meets_amount(number, end);
    const auto keep = [&](const char* label, double score, bool unlikely = false) {
      scan_.add({{number.begin, end, label, score}, number.edits, !separated, unlikely || amount},
                text_);
    };
    const auto check = [&](bool (*is_valid)(const Number&), double passed, double failed) {
      if (!number.known() || !options_.validate) return std::min(passed, 0.7);
      return is_valid(number) ? passed : failed;
    };
    if (!number.plus && number.separators.find(')') == std::string::npos) {
      if (count >= 13 && (!separated || is_grouped_as_card(number.shape))) {
        keep("CREDIT_CARD", check(passes_luhn, 0.95, separated ? 0.55 : 0.3),
             is_row_of_years(number));
      }
      if (count == 11 && (!separated || number.separators == " " || number.separators == "\n")) {
        const double score = check(is_pesel, 0.95, 0.3);
        if (!separated || score > 0.3) keep("PESEL", score);
      }
      if (count == 9 && (!separated || number.shape == "324")) {
        keep("SSN", check(is_ssn, separated ? 0.9 : 0.45, 0.3));
      }
    }
    if (const double score = phone_score(number); score > 0) {
      keep("PHONE", score, !looks_dialled(number));
    }
  }

  double phone_score(const Number& number) const {
    const std::size_t count = number.digits.size();
    if (count > 15 || std::ranges::count(number.shape, '1') > 2) return 0;
    if (options_.useLibraries && number.known()) {
      if (number.plus && count >= 10 && count <= 13 && number.digits[0] != '0') return 0.95;
      const std::size_t national = count - (number.digits[0] == '0' ? 1 : 0);
      for (const auto& [country, shortest, longest] : kPlans) {
        if (country == options_.defaultCountry && national >= shortest && national <= longest)
          return 0.85;
      }
    }
    if (count < 9) return 0;
    if (number.plus) return 0.85;
    return number.separated() ? 0.7 : 0.45;
  }

  Scan& scan_;
  const PatternOptions& options_;
  std::string_view text_;
};

}  // namespace

void find_numbers(Scan& scan) {
  for (const std::string_view reading : scan.readings()) {
    Walk walk(scan, reading);
    for (std::size_t first = 0; first < reading.size(); ++first) walk.from(first);
  }
}

}  // namespace octavo::patterns

std::vector<std::string> octavo::phone_countries() {
  std::vector<std::string> countries{""};
  for (const patterns::Plan& plan : patterns::kPlans) countries.emplace_back(plan.country);
  return countries;
}
