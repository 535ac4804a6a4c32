#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "text/likeness.hpp"
#include "text/patterns/scan.hpp"

namespace octavo {

const std::string_view kBirthWords =
    R"((?i:\b(?:d\.? ?[o0]\.? ?b\b|bo(?:rn|m)\b|birth|date ?of ?birth|geb\.|geboren|geburts|née?\sle\b|)"
    R"(naissance|nacimiento|nacid[oa]|nascita|nat[oa]\sil\b|nascimento|urodz|ur\.)))";

namespace patterns {
namespace {

/// The months in order. Each may have several names.
struct Months {
  std::string_view locale;
  std::string_view names;
};
constexpr std::array<Months, 15> kMonths{{
    {"en",
     "january,jan february,feb march,mar april,apr may june,jun july,jul august,aug "
     "september,sept,sep october,oct november,nov december,dec"},
    {"pl",
     "styczeń,stycznia luty,lutego marzec,marca kwiecień,kwietnia maj,maja czerwiec,czerwca "
     "lipiec,lipca sierpień,sierpnia wrzesień,września październik,października "
     "listopad,listopada grudzień,grudnia"},
    {"de",
     "januar februar märz april mai juni juli august september oktober,okt november dezember,dez"},
    {"es",
     "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"},
    {"fi",
     "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta "
     "syyskuuta lokakuuta marraskuuta joulukuuta"},
    {"fr", "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"},
    {"it",
     "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
     "dicembre"},
    {"nl",
     "januari februari maart april mei juni juli augustus september oktober november december"},
    {"pt",
     "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"},
    {"ru", "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"},
    {"sv", "januari februari mars april maj juni juli augusti september oktober november december"},
    {"uk",
     "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня"},
    // These number their months.
    {"ja", ""},
    {"vi", ""},
    {"zh", ""},
}};

bool reads_locale(const PatternOptions& options, std::string_view locale) {
  return locale == "en" || locale == "pl" ||
         (options.useLibraries && std::ranges::count(options.dateLocales, locale) > 0);
}

/// The runs of digits in a date.
std::vector<std::string> numbers_in(std::string_view date) {
  std::vector<std::string> numbers;
  for (std::size_t i = 0; i < date.size(); ++i) {
    if (!is_digit(date[i])) continue;
    if (i == 0 || !is_digit(date[i - 1])) numbers.emplace_back();
    numbers.back() += date[i];
  }
  return numbers;
}

int year_of(const std::string& digits) {
  const int year = std::stoi(digits);
  return digits.size() > 2 ? year : year + (year < 50 ? 2000 : 1900);
}

double date_score(const Scan& scan, bool possible) {
  if (!scan.options.validate) return 0.7;
  return possible ? 0.9 : 0.55;
}

void find_numeric(Scan& scan, std::string_view reading) {
  // A stray mark may follow any digit; it is counted below.
  static const Regex full(R"((?x) (?<!\d|\d[-./]) (?:\b|(?<=\p{L}{3}))
      (?: \d{4} [^\w\s]?? \ ?([-./])\s? \d\d? [^\w\s]?? \ ?\1\s? \d\d?
        | \d\d? [^\w\s]?? \ ?([-./])\s? \d\d? [^\w\s]?? \ ?\2\s? (?:\d{4}|\d\d) )
      (?! [^\WT] | [-./]\d ))");
  for (const auto [begin, end] : full.find_all(reading)) {
    const std::string_view date = reading.substr(begin, end - begin);
    const std::vector<std::string> parts = numbers_in(date);
    const auto marks = std::ranges::count_if(
        date, [](char c) { return !is_digit(c) && c != ' ' && c != '\n' && (c & 0xC0) != 0x80; });
    const int edits = static_cast<int>(marks) - 2;
    if (parts.size() != 3 || edits > (scan.options.ocrTolerant ? scan.options.maxEdits : 0))
      continue;
    const std::array n{std::stoi(parts[0]), std::stoi(parts[1]), std::stoi(parts[2])};
    const int year = year_of(parts[2]);
    const bool possible = parts[0].size() == 4
                              ? is_date(n[0], n[1], n[2])
                              : is_date(year, n[1], n[0]) || is_date(year, n[0], n[1]);
    scan.add({{begin, end, "DATE", date_score(scan, possible)}, edits, false, !possible}, reading);
  }
  static const Regex month(R"((?x) (?<!\d[-./]) \b
      (?: (?:0[1-9]|1[0-2]) [-./] (?:19|20)\d\d | (?:19|20)\d\d [-./] (?:0[1-9]|1[0-2]) )
      \b (?![-./]\d))");
  for (const auto [begin, end] : month.find_all(reading)) {
    scan.add({{begin, end, "DATE", 0.7}, 0, false, true}, reading);
  }
  static const Regex cjk(R"(\d{4}\s?年\s?\d\d?\s?月\s?\d\d?\s?日)");
  static const Regex vietnamese(R"((?i)\b\d\d?\stháng\s\d\d?\snăm\s\d{4}\b)");
  if (reads_locale(scan.options, "ja") || reads_locale(scan.options, "zh")) {
    scan.add_all(cjk, "DATE", 0.85, reading);
  }
  if (reads_locale(scan.options, "vi")) scan.add_all(vietnamese, "DATE", 0.85, reading);
}

/// By folded name.
std::map<std::u32string, int> month_numbers(const PatternOptions& options) {
  std::map<std::u32string, int> numbers;
  for (const Months& months : kMonths) {
    if (!reads_locale(options, months.locale)) continue;
    int number = 1;
    for (std::size_t at = 0; at < months.names.size();) {
      const std::size_t end = std::min(months.names.find_first_of(" ,", at), months.names.size());
      numbers[folded(months.names.substr(at, end - at))] = number;
      number += months.names.substr(end).starts_with(' ') ? 1 : 0;
      at = end + 1;
    }
  }
  return numbers;
}

void find_named(Scan& scan, std::string_view reading, const std::map<std::u32string, int>& months) {
  static const Regex word(R"(\p{L}{3,})");
  static const std::array shapes{
      Regex(R"((?ix) (?<!\d) \d\d? (?:st|nd|rd|th|er|\.)? (?:\s(?:of|de))? [\s/-]? \p{L}{3,12}+ \.?
               (?: ,? (?:\sde)? [\s/-]? \d{4} | [/-]\d\d ) \b)"),
      Regex(R"((?ix) \b \p{L}{3,12}+ \.? \s? \d\d? (?:st|nd|rd|th)? (?:[,.]\s?|\s) \d{4} \b)"),
      Regex(R"((?x) \b \p{L}{3,12}+ \.? ,? \s (?:19|20)\d\d \b)")};
  for (const Regex& shape : shapes) {
    for (const auto [begin, end] : shape.find_all(reading)) {
      const std::string_view date = reading.substr(begin, end - begin);
      const Regex::Match name = word.find_all(date).back();
      const auto month = months.find(folded(date.substr(name.begin, name.end - name.begin)));
      const std::vector<std::string> parts = numbers_in(date);
      if (month == months.end() || parts.empty()) continue;
      const bool possible = is_date(year_of(parts.back()), month->second, std::stoi(parts[0]));
      scan.add({{begin, end, "DATE", parts.size() == 1 ? 0.8 : date_score(scan, possible)}},
               reading);
    }
  }
}

/// A date that closely follows a word about birth.
void find_birth_dates(Scan& scan, std::size_t first_date) {
  constexpr std::size_t kReach = 36;  // Room for "(DD/MM/YYYY):", or "in Springfield, Ohio, on".
  static const Regex words(kBirthWords);
  const std::vector<Regex::Match> cues = words.find_all(scan.text);
  for (std::size_t i = first_date, count = scan.found.size(); i < count; ++i) {
    Candidate date = scan.found[i];
    const auto after = std::ranges::upper_bound(cues, date.begin, {}, &Regex::Match::end);
    if (after == cues.begin() || date.begin - (after - 1)->end > kReach) continue;
    const auto between = std::string_view(scan.text).substr(0, date.begin).substr((after - 1)->end);
    if (std::ranges::count_if(between, is_digit) > 2) continue;
    date.label = "BIRTH_DATE";
    date.unlikely = false;
    scan.found.push_back(date);
  }
  // Here a date is known by its label, however it was misread or run together.
  static const Regex loose(fmt::format(
      R"({}\p{{L}}{{0,5}}\W{{0,4}}\K(?=(?:\S{{0,2}}\d){{4}})\w{{1,4}}(?:[-./ ]?\w{{2}}){{2}}\w{{0,2}}\b)",
      kBirthWords));
  scan.add_all(loose, "BIRTH_DATE", 0.5, scan.text);
}

}  // namespace

bool is_date(int year, int month, int day) {
  if (year < 1000 || year > 2999 || month < 1 || month > 12) return false;
  const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  const int days = 28 + "303232332323"[month - 1] - '0' + (leap && month == 2 ? 1 : 0);
  return day >= 1 && day <= days;
}

void find_dates(Scan& scan) {
  const std::size_t first = scan.found.size();
  const std::map<std::u32string, int> months = month_numbers(scan.options);
  for (const std::string_view reading : scan.readings()) {
    find_numeric(scan, reading);
    find_named(scan, reading, months);
  }
  find_birth_dates(scan, first);
}

}  // namespace patterns

std::vector<std::string> date_locales() {
  std::vector<std::string> locales;
  locales.reserve(patterns::kMonths.size());
  for (const patterns::Months& months : patterns::kMonths) locales.emplace_back(months.locale);
  return locales;
}

}  // namespace octavo
