#include <algorithm>
#include <cctype>
#include <optional>

#include "text/patterns/scan.hpp"

namespace octavo::patterns {
namespace {

/// Each country in the IBAN registry, and the length of its numbers.
constexpr std::string_view kLengths =
    "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 "
    "DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 "
    "IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 "
    "MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 "
    "SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30 ";
constexpr std::size_t kNrbLength = 26;

bool passes_mod_97(const std::string& iban) {
  int rest = 0;
  for (const char c : iban.substr(4) + iban.substr(0, 4)) {
    rest = (is_digit(c) ? rest * 10 + c - '0' : rest * 100 + (c & 0x1F) + 9) % 97;
  }
  return rest == 1;
}

struct Account {
  std::string characters;
  std::size_t end = 0;
  int edits = 0;
};

/// The `length` letters and digits from `begin`, if a word ends after them.
std::optional<Account> account_at(const Scan& scan, std::size_t begin, std::size_t length) {
  Account account{.end = begin};
  const int most_edits = scan.options.ocrTolerant ? scan.options.maxEdits : 0;
  for (int gap = 0; account.characters.size() < length; ++account.end) {
    const char c = scan.at(account.end);
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      account.characters += c;
      gap = 0;
    } else if (++gap > 2 || scan.in_word(account.end) ||
               (!is_one_of(c, " \t\n-") && ++account.edits > most_edits)) {
      return std::nullopt;
    }
  }
  if (scan.in_word(account.end)) return std::nullopt;
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(account.characters, is_digit));
  return 2 * digits >= length ? std::optional(account) : std::nullopt;
}

/// Keeps the first reading that passes. Letters are real only in a bank's code, just after the
/// check digits, so look-alikes are repaired around it, and then in it too.
void judge(Scan& scan, std::size_t begin, const Account& account, const std::string& country,
           double passed, double failed) {
  const std::string written = country + account.characters;
  const bool bare = !country.empty() && account.end - begin == kNrbLength;
  double score = scan.options.validate ? failed : 0.7;
  std::string reading = written;
  for (const std::size_t repaired_from : {written.size(), std::size_t{8}, std::size_t{4}}) {
    for (std::size_t i = 2; i < reading.size() && repaired_from < reading.size(); ++i) {
      if (i < 4 || i >= repaired_from) reading[i] = as_digit(reading[i]);
    }
    if (scan.options.validate && passes_mod_97(reading)) {
      score = reading == written ? passed : passed * 0.95;
      break;
    }
    if (!scan.options.ocrTolerant) break;
  }
  scan.add({{begin, account.end, "IBAN", score}, account.edits, bare}, scan.text);
}

}  // namespace

void find_ibans(Scan& scan) {
  static const Regex iban(R"((?<!\d)(?:\b|(?<=IBAN))[A-Za-z]{2} ?(?:\d[\dA-Za-z]|[OIlSBZ]\d))");
  for (const auto [begin, end] : iban.find_all(scan.text)) {
    std::string country = scan.text.substr(begin, 2);
    for (char& c : country) c = static_cast<char>(std::toupper(c));
    const std::size_t entry = kLengths.find(country);
    if (entry == std::string_view::npos) continue;
    // "at 10 ..." and "be 12 ..." are prose.
    if (!scan.text.substr(begin, 2).starts_with(country) && scan.text[begin + 2] == ' ') continue;
    const std::size_t length = std::stoul(std::string(kLengths.substr(entry + 2, 2)));
    if (const auto account = account_at(scan, begin, length)) {
      judge(scan, begin, *account, "", 0.95, 0.55);
    }
  }
  static const Regex nrb(R"(\b(?<!\d[-./])\d\d(?:\d{24}|(?:[\s-]\d{4}){6}|\s\d{8}\s\d{16})\b)");
  for (const auto [begin, end] : nrb.find_all(scan.repaired)) {
    if (const auto account = account_at(scan, begin, kNrbLength)) {
      judge(scan, begin, *account, "PL", 0.9, end - begin == kNrbLength ? 0.3 : 0.55);
    }
  }
}

}  // namespace octavo::patterns
