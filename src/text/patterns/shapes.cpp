/// Every repetition here is bounded, or starts only where a word does, which keeps time linear.
#include <algorithm>
#include <initializer_list>

#include "text/patterns/scan.hpp"

namespace octavo::patterns {
namespace {

/// The parts that patterns call by name, as (?&town). White space in them counts only if escaped.
constexpr std::string_view kParts = R"((?(DEFINE)
  (?<word> \p{Lu} [\p{L}'’-]{0,24}+ \.? )
  (?<town> (?&word) (?: \ (?: (?:am|an\ der|upon|on|de|del|sur) \ )? (?&word) ){0,2} )
  (?<state> A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI
          | S[CD]|T[NX]|UT|V[AT]|W[AIVY] )
  (?<zip> \d{5} (?:\ ?-\s?\d{4})? \b )
  (?<lettered> (?: [A-Z]{1,2} \d [A-Z\d]? \s? \d [ABD-HJLNP-UW-Z]{2}
                 | [ABCEGHJ-NPRSTVXY] \d [A-Z] \ ? \d [A-Z] \d ) \b )
  (?<house> \d{1,5} [A-Za-z]? (?: [-/] \d{1,4} [A-Za-z]? )? \b )
  (?<unit> (?: (?i: apt|apartment|suite|ste|unit|flat|floor|room|bldg|lok|m ) \b \.? \s? \#? | \#\ ? )
           (?: [A-Z]?\d{1,4}[A-Za-z]? | [A-Z] ) \b )
  (?<street> (?i: street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|place|pl|way
               |terrace|ter|circle|cir|highway|hwy|parkway|pkwy|square|sq|trail|trl|crescent|close
               |gardens|grove|hill|row|walk|mews|alley|plaza|loop|pike|crossing|heights|ridge|park
               |broadway|turnpike|quay|parade|rise|green|path|run|cove|point|view ) \b )
  (?<locality> (?&town) ,? \s? (?: (?&state) | (?&word) (?:\ (?&word))? ) [.,]? \s? (?&zip)
             | (?: (?&town) ,? \s ){0,2} (?&lettered)
             | (?: \d\d-\d{3} | \d{4,5} (?:\ ?[A-Z]{2})? ) \  (?&town)
             | (?&town) ,\s? (?&state) \b )
  (?<rest> (?: ,? \s (?&unit) )? (?: [.,]{0,2} \s? (?&locality)
           | (?: , \  (?&town) \b (?! \ ?: ) ){1,2} | \n (?&word) (?=\n) )? )
  (?<numbered> (?i: (?: \s? (?:no|nr|num|number|id|code) \b )? ) \.? [\s:\#=-]{0,4} (?:is\s)? )
  (?<code> (?! \d\d?[-./]\d\d?[-./]\d{4}\b ) (?= (?: [\p{L}\ /-]{0,5} \d ){4} ) (?: [A-Z]{1,4} [\ -] )? [A-Za-z]{0,5} \d [\dA-Za-z]{0,30}+
           (?: [\ ./-] [A-Z]{0,2} \d [\dA-Z]{0,12}+ (?![-./]\d\d?[-./]) ){0,6} (?: \ [A-D]\b )? )
))";

struct Rule {
  Rule(const char* name, double points, std::string_view source, bool in_numbers = false)
      : label(name),
        score(points),
        pattern("(?x)" + std::string(source) + std::string(kParts)),
        numeric(in_numbers) {}

  const char* label;
  double score;
  Regex pattern;
  bool numeric;  ///< It also reads the repaired text.
};

std::vector<Rule> exact_rules() {
  return {
      {"EMAIL", 0.95,
       R"((?<![\w.%+'-]) [.']{0,3} \K [\w%+-] [\w.%+'-]{0,63}+ @ (?:[\w-]{1,63}+\.){1,8} \p{L}{2,24} \b)"},
      {"URL", 0.95, R"(\b (?i: https?:// | ftp:// | www\. ) [^\s<>"]{0,2000} [\w/=\#])"},
      {"URL", 0.75, R"((?<![\w@.-]) (?:[\w-]{1,63}+\.){1,8}
          (?:com|org|net|edu|gov|io|co|eu|pl|de|uk|fr|it|es|nl|info|biz) / [^\s<>"]{0,2000} [\w/=\#])"},
      {"URL", 0.6, R"((?<![\w@.-]) (?:[\w-]{1,63}+\.){1,8}
          (?:com|org|net|edu|gov|io|co|eu|pl|de|uk|fr|it|es|nl|info|biz) \b (?!@))"},

      {"ZIP_CODE", 0.9, R"(\b (?i: zip|postal|post\ ?code|plz|kod\ pocztowy ) (?&numbered) \K
          (?: \d\d-\d{3}\b | (?&zip) | (?&lettered) ))",
       true},
      {"ZIP_CODE", 0.9, R"(\b (?<!\d[-./]) \d\d-\d{3} (?=\ \p{Lu}))", true},
      {"ZIP_CODE", 0.85,
       R"((?: \b (?<!\d[-./]) \d{5}-\d{4} \b | (?<=\b[A-Z]{2}\ ) \d{5} \b ) (?![-./]\d))", true},
      {"ZIP_CODE", 0.75, R"(\b (?<!\d[-./]) \d\d-\d{3} \b (?![-./]\d))", true},
      {"ZIP_CODE", 0.75, R"(\b (?=[A-Z]{1,2}\d) (?&lettered))"},
      {"ZIP_CODE", 0.6, R"(\b (?<!\d[-./]) \d{5} (?=\ \p{Lu}\p{Ll}))", true},

      {"ADDRESS", 0.85, R"(\b (?<![\d$€£][.,/:-]|[$€£]) (?: (?&unit) ,? \s )? (?&house) ,? \s?
          (?: (?: (?&word) | \d{1,3}(?i:st|nd|rd|th) ) \s ){1,4} (?=\p{Lu}) (?&street)
          (?: \.?\ [NS]?[NSEW]\b )? \.?? (?&rest))",
       true},
      {"ADDRESS", 0.85,
       R"(\b (?i: p\.?\ ?o\.?\ ?box | post\ office\ box | postfach ) \s? \d{1,6} \b (?&rest))",
       true},
      {"ADDRESS", 0.85,
       R"(\b (?: (?: [Uu]l|[Aa]l|[Oo]s|[Pp]l ) \.\ ? | (?:Via|Viale|Piazza|Calle|Avenida|Rua) \  )
          (?: (?:de|del|della|dei|da|do|la) \  ){0,2} (?&town) ,? \  (?&house) (?&rest))",
       true},
      {"ADDRESS", 0.85, R"(\b \p{Lu} [\p{L}-]{1,30}
          \ ? (?i: stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|straat|laan|gracht|gatan|vägen )
          \ ? (?&house) (?&rest))",
       true},
      {"ADDRESS", 0.85,
       R"(\b (?&house) (?:\ bis)? ,? \  (?i: rue|avenue|boulevard|chemin|impasse|allée|quai )
          \  (?: (?:de|du|des|la) \  | [dl]['’] ){0,2} (?&town) (?&rest))",
       true},
      // Any line that starts with a number is a street if a town and its code follow.
      {"ADDRESS", 0.8,
       R"(\b (?<![\d$€£][.,/:-]|[$€£]) (?&house) (?: \s (?&word) ){1,4} (?: ,?\s (?&unit) )? ,? \s
          (?: (?&word) ,? \s ){1,4} (?: (?: [A-Z][A-Za-z] | [a-z][A-Z] ) \s? (?&zip) | (?&lettered) ))",
       true},
      {"ADDRESS", 0.75, R"(\b (?&town) ,? \s (?: (?&state) \s (?&zip) | (?&lettered) ))", true},
      {"ADDRESS", 0.7, R"(\b (?i: address|adresse|adres|anschrift|dirección ) \ ? : \s? \K
          (?&house) (?: ,? \  (?&word) (?!\ ?:) ){1,5} (?&rest))"},

      {"BANK_ACCOUNT", 0.8,
       R"(\b (?i: account|acct|a/c|acc|routing|aba|sort\ code|konto|iban|bsb|card )
          (?&numbered) \K (?&code))",
       true},
      {"ID_NUMBER", 0.8,
       R"(\b (?: (?i: passport|licen[cs]e|identity|identification|insurance|security
            |medicare|medicaid|policy|member|patient|employee|student|taxpayer|personal|record|visa
            |ausweis|reisepass|dowód|paszport|pesel|aadhaa?r )
          | I\.?D | SSN|SS|SIN|NIN?O?|NHS|MRN|[EIT]?[ET]IN|DL|DNI|NIE|NIF|NIP|CPF|BSN|NRIC|PAN|TFN )
          (?&numbered) \K (?&code))",
       true},
      // Britain's, Spain's, Italy's and Brazil's, and the lines of a passport that machines read.
      {"ID_NUMBER", 0.75,
       R"(\b (?: [A-CEGHJ-PR-TW-Z]{2} (?:\ ?\d\d){3} \ ? [A-D] | [XYZ\d] \d{7} -? [A-Z]
          | [A-Z]{6} \d\d [A-Z] \d\d [A-Z] \d{3} [A-Z] | \d{3}\.\d{3}\.\d{3}-\d\d ) \b
          | (?<![A-Z\d<]) (?=[A-Z\d<]{0,42}<<) [A-Z\d<]{28,44})"},
      {"PHONE", 0.7, R"(\b (?i: (?:tele)?phone|tel|mobile|cell|fax|telefon|call ) (?&numbered) \K
          (?= (?:[\ ().+-]{0,3}\d){7} ) [+(]{0,2} \d{1,15}+ (?: [\ ().-]{1,3} \d{2,8}+ (?![,.]\d\d\b|,\d) ){0,5})",
       true},
  };
}

/// For what OCR has split or misread.
std::vector<Rule> tolerant_rules() {
  return {
      {"EMAIL", 0.75,
       R"((?<![\w.%+'-]) [\w%+-] (?: [\w.%+'-] | \ (?=\.\w) | (?<=[_-]|\p{Ll}\.)\n(?=\p{Ll}) ){0,63}+
          (?: \s?@\s? | ©\ ? ) (?: [\w-]{1,63}+ (?: (?<=-)\n [\w-]{1,63}+ )? \s?\. ){0,7}
          [\w-]{1,63}+ (?: \s?\. \p{L}{2,24} | [.,]\s? (?:com|org|net|edu|gov) ) \b)"},
      {"URL", 0.8, R"(\b (?i: https?\ ?:\ ?/\ ?/\ ? | www\ ?\.\ ? ) (?:[\w-]{1,63}+\ ?\.\ ?){1,8}?
          (?:com|org|net|edu|gov|io|eu|pl|de|uk|fr|nl|info|biz) \b (?: / [^\s<>"]{0,2000} [\w/] )?)"},
  };
}

}  // namespace

void find_shapes(Scan& scan, const std::vector<std::string>& labels) {
  static const std::vector<Rule> exact = exact_rules();
  static const std::vector<Rule> tolerant = tolerant_rules();
  for (const std::vector<Rule>* rules : {&exact, &tolerant}) {
    if (rules == &tolerant && !scan.options.ocrTolerant) break;
    for (const Rule& rule : *rules) {
      if (std::ranges::count(labels, rule.label) == 0) continue;
      for (const std::string_view reading : scan.readings()) {
        scan.add_all(rule.pattern, rule.label, rule.score, reading);
        if (!rule.numeric) break;
      }
    }
  }
  static const Regex five_digits(R"(\b(?<!\d[-./])\d{5}\b(?![-./]\d))");
  for (const auto [begin, end] : five_digits.find_all(scan.text)) {
    scan.add({{begin, end, "ZIP_CODE", 0.4}, 0, true, true}, scan.text);
  }
  if (!scan.options.generous) return;
  // Whatever its checksum: a number that is too long to be an amount, with one character misread
  // or lost; and anything around an @.
  static const Regex long_number(R"((?x) (?<![\w.,-]) (?: [A-Z]{1,3} \d{7,30} [A-Z]?
      | (?= (?:[\p{L}-]{0,4}\d){9} ) \w{2,40}+ (?:-\w{1,12}+){2,6} | \d{20,60}
      | (?!(?:19|20)\d\d\ (?:19|20)) (?= (?:[\p{L}\ ]{0,3}\d){14} ) \w{4} (?:\ [\dA-Z]{2,5}\b){3,7} ) \b)");
  static const Regex at_sign(
      R"((?<!\S)(?:\p{Ll}{1,30}+[._] (?=\p{Ll}))?[^\s@]{1,64}+@[^\s@]{0,80}\p{L})");
  scan.add_all(long_number, "ID_NUMBER", 0.3, scan.text);
  scan.add_all(at_sign, "EMAIL", 0.5, scan.text);
}

}  // namespace octavo::patterns
