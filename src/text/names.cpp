#include "text/names.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>

#include "text/casing.hpp"
#include "text/regex.hpp"

namespace octavo {
namespace {

constexpr double kCueScore = 0.8;

/// `plain` words have capitals in forms and letters, and are in nobody's name.
constexpr std::string_view kParts = R"((?(DEFINE)
  (?<plain> (?: The|This|That|And|For|With|From|To|Of|In|On|At|By|Is|If|We|Our|Your|You|No|Not|Please
    |Dear|Mr|Mrs|Ms|Miss|Mx|Dr|Prof|Sir|Madam|Name|Surname|First|Last|Full|Date|Birth|Dob|Ssn|Id|Iban
    |Phone|Tel|Fax|Email|E-mail|Address|Number|Account|Card|Total|Amount|Page|Signature|Signed|Sincerely
    |Regards|Patient|Customer|Client|Employee|Member|Applicant|Contact|Attn|Cc|Re|Subject|Inc|Ltd|Llc
    |Team|Service|Services|Department|Office|Manager|Director|Colleague|Colleagues|All|Monday|Tuesday
    |Wednesday|Thursday|Friday|Saturday|Sunday ) \b (?!['’-]\p{L}) )
  (?<word> (?!(?&plain)) (?: \p{Lu} ['’] )? \p{Lu} [\p{L}\p{M}01]{0,24} \p{L} \p{M}*
           (?: - \n? \p{L}{2,24} )? \b (?! \ ?: | @ ) )
  (?<initial> \p{Lu} (?: \. | \b (?=\ \p{Lu}) ) )
  (?<between> \ (?: (?i: van|von|de|der|den|del|di|da|dos|la|le|bin|al|el ) [\ -] ){0,2} )
  (?<name> (?: (?&initial) \ ? ){0,2} (?&word) (?: (?&between) (?: (?&initial) \ ? ){0,2} (?&word) ){0,3} )
  (?<inverted> (?&word) , \ ? (?&word) (?: \ (?&word) )? (?: \ (?&initial) )? )
))";

Regex pattern(std::string_view source) {
  return Regex("(?x)" + std::string(source) + std::string(kParts));
}

/// Every character keeps its offset.
std::string calmed(std::string_view text) {
  static const Regex shouted(R"(\b\p{Lu}[\p{Lu}\d'’]*\p{Lu}\b)");
  std::string calm(text);
  for (const auto [begin, end] : shouted.find_all(text)) {
    calm.replace(begin, end - begin, calm_capitals(text.substr(begin, end - begin)));
  }
  return calm;
}

std::string full_label(const std::string& label) {
  if (label == "PER") return "PERSON";
  if (label == "ORG") return "ORGANIZATION";
  return label == "LOC" ? "LOCATION" : label;
}

class Search {
 public:
  Search(std::string_view text, const Tag& tag)
      : text_(text), calm_(calmed(text)), tag_(tag), is_name_(text.size()) {}

  std::vector<Mention> run() && {
    for (Mention& mention : tag_(calm_)) {
      mention.label = full_label(mention.label);
      if (mention.label == "PERSON") {
        add_tagged(mention.begin, mention.end, mention.score);
      } else {
        found_.push_back(std::move(mention));
      }
    }
    follow_cues();
    ask_again();
    complete();
    return std::move(found_);
  }

 private:
  void add(std::size_t begin, std::size_t end, double score) {
    found_.push_back({begin, end, "PERSON", score});
    for (std::size_t i = begin; i < end; ++i) is_name_[i] = true;
  }

  /// A model's mention may spill over labels, numbers and marks, or be a single letter.
  void add_tagged(std::size_t begin, std::size_t end, double score) {
    static const Regex words = pattern(R"(\b (?<name_> (?!(?&plain)) \p{L} [\p{L}\p{M}\d'’]*+ )
        (?: [\s.-]{1,3} (?&name_) )*)");
    for (const auto [from, to] :
         words.find_all(std::string_view(calm_).substr(begin, end - begin))) {
      if (to - from > 1) add(begin + from, begin + to, score);
    }
  }

  /// How many of the letters are in names already: none, some or all.
  enum class Share : std::uint8_t { none, some, all };
  Share known(Regex::Match run) const {
    std::size_t letters = 0;
    std::size_t named = 0;
    for (std::size_t i = run.begin; i < run.end; ++i) {
      if (calm_[i] >= ' ' && calm_[i] < 'A') continue;
      ++letters;
      named += is_name_[i] ? 1 : 0;
    }
    if (named == 0) return Share::none;
    return named == letters ? Share::all : Share::some;
  }

  void follow_cues() {
    static const Regex cued = pattern(R"(\b
        (?: (?: Mr|Mrs|Ms|Mx|Miss|Dr|Prof|Herrn?|Frau|Mme|Sra?|Pani ) (?: \.\s? | \s ) \K (?&name)
          | (?<!\.) (?! U\.\ ?[SKN]\. | P\.\ ?[OSM]\. | A\.\ ?M\. | [NS]\.\ ?[EWAY]\. | D\.\ ?C\. | B\.\ ?V\. )
            (?: \p{Lu}\.\ ? ){2,3} (?&word)
          | Dear \s \K (?&name) (?=[,:\n])
          | (?i) (?<!company\ |business\ |bank\ |product\ |brand\ |file\ |project\ |plan\ |drug\ ) (?-i)
            (?i: (?:sur)?name|patient|employee|applicant|claimant|insured|beneficiary|tenant|witness
               |(?:card|policy|account)\ ?holder|guardian|spouse|physician|attn|attention|signed|signed\ by
               |(?:prepared|approved|reported|submitted)\ by|nom|nombre|nazwisko )
            \ ? : \s{0,40} \K (?: (?&inverted) | (?&name) ) ))");
    for (const auto [begin, end] : cued.find_all(calm_)) add(begin, end, kCueScore);
    static const Regex filed(R"(\b\p{Lu}[\p{Lu}'’-]{2,30}, \p{Lu}\p{Ll}{1,24}\b)");
    filed_ = filed.find_all(text_);
  }

  void ask_again() {
    static const Regex names = pattern(R"(\b (?&name))");
    static const Regex inverted = pattern(R"(\b (?&inverted))");
    std::map<std::string, std::vector<Regex::Match>> runs;
    static const Regex initialled = pattern(R"(\b \p{Lu}\.\ ? (?&word))");
    std::vector<Regex::Match> straight = names.find_all(calm_);
    std::ranges::copy(initialled.find_all(calm_), std::back_inserter(straight));
    for (const Regex::Match run : straight) {
      const std::string words = calm_.substr(run.begin, run.end - run.begin);
      if (known(run) != Share::all && words.find(' ') != std::string::npos)
        runs[words].push_back(run);
    }
    std::vector<Regex::Match> turned = inverted.find_all(calm_);
    turned.insert(turned.end(), filed_.begin(), filed_.end());
    for (const Regex::Match run : turned) {
      const std::string words = calm_.substr(run.begin, run.end - run.begin);
      const std::size_t comma = words.find(',');
      if (known(run) != Share::all)
        runs[words.substr(comma + 1) + " " + words.substr(0, comma)].push_back(run);
    }
    if (runs.empty()) return;

    std::string sentences;
    for (const auto& [words, places] : runs) sentences += words + std::string(kSentence);
    const std::vector<Mention> answers = tag_(sentences);
    auto answer = answers.begin();
    std::size_t begin = 0;
    for (const auto& [words, places] : runs) {
      const std::size_t end = begin + words.size();
      for (; answer != answers.end() && answer->begin < end; ++answer) {
        if (full_label(answer->label) != "PERSON" || answer->begin < begin || answer->score < kSure)
          continue;
        if (2 * (answer->end - answer->begin) <= words.size()) continue;
        for (const Regex::Match place : places) {
          if (calm_.compare(place.begin, words.size(), words) == 0) {
            add(place.begin + answer->begin - begin,
                place.begin + std::min(answer->end, end) - begin, answer->score);
          } else {
            add(place.begin, place.end, answer->score);
          }
        }
      }
      begin = end + kSentence.size();
    }
  }

  /// Half a name is a name.
  void complete() {
    static const Regex names = pattern(R"(\b (?&name))");
    for (const Regex::Match run : names.find_all(calm_)) {
      const auto words = std::ranges::count(calm_.substr(run.begin, run.end - run.begin), ' ') + 1;
      if (words % 2 == 0 && known(run) == Share::some) add(run.begin, run.end, kCueScore);
    }
    // A lone word at the end of a line, and another at the start of the next.
    static const Regex broken =
        pattern(R"((?: \b\p{Ll}++ | , ) \  \K (?&word) ,? \n (?&word) (?! \ \p{Lu} ))");
    for (const Regex::Match run : broken.find_all(calm_)) {
      if (known(run) == Share::some) add(run.begin, run.end, kCueScore);
    }
    for (const Regex::Match run : filed_) {
      if (known(run) == Share::some) add(run.begin, run.end, kCueScore);
    }
  }

  /// It would suit a thing as well as a person.
  static constexpr std::string_view kSentence = " was mentioned. ";
  static constexpr double kSure = 0.5;

  std::string_view text_;
  std::string calm_;
  const Tag& tag_;
  std::vector<bool> is_name_;
  std::vector<Regex::Match> filed_;  ///< As "SURNAME, Given".
  std::vector<Mention> found_;
};

}  // namespace

std::vector<Mention> find_names(std::string_view text, const Tag& tag) {
  return Search(text, tag).run();
}

}  // namespace octavo
