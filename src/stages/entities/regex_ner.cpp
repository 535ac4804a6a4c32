#include <algorithm>

#include "octavo/describe.hpp"
#include "stages/entities/mentions.hpp"
#include "stages/entities/own_terms.hpp"
#include "text/patterns/patterns.hpp"

namespace octavo {
namespace {

struct RegexNer : PatternOptions, OwnTerms {
  std::vector<std::string> labels{"EMAIL", "URL",  "IBAN",     "CREDIT_CARD", "PESEL",
                                  "SSN",   "DATE", "ZIP_CODE", "COUNTRY",     "PHONE"};
  double threshold = 0.5;

  static auto describe() {
    return Describe<RegexNer>("RegexNer", Group::entities,
                              "Find entities by their shape and checksum, despite OCR's slips.")
        .reads<Document>("text")
        .writes<NerOutput>("ner")
        .keeps_input(true, true)
        .param("labels", &RegexNer::labels, "What to find.", {.choices = pattern_labels()})
        .params_of<OwnTerms>()
        .param("threshold", &RegexNer::threshold, "The lowest score to keep.", {.min = 0, .max = 1})
        .param("ocrTolerant", &RegexNer::ocrTolerant,
               "Read look-alike letters in numbers as digits, and forgive stray marks.")
        .param("maxEdits", &RegexNer::maxEdits, "How many stray marks to forgive in one entity.",
               {.min = 0, .max = 3, .advanced = true})
        .param("validate", &RegexNer::validate, "Score by checksums and the calendar.",
               {.advanced = true})
        .param("useLibraries", &RegexNer::useLibraries,
               "Also use the lengths of phone numbers, and the months of `dateLocales`.",
               {.advanced = true})
        .param("defaultCountry", &RegexNer::defaultCountry,
               "The country of phone numbers that have no country code.",
               {.choices = phone_countries(), .advanced = true})
        .param("dateLocales", &RegexNer::dateLocales,
               "The languages of dates, besides English and Polish.",
               {.choices = date_locales(), .advanced = true})
        .param("countryLocales", &RegexNer::countryLocales, "The languages of countries' names.",
               {.choices = {"en", "pl"}, .advanced = true});
  }

  void prepare() { prepare_terms(); }

  NerOutput apply(const Call& call) const {
    return EntityFinder().entities(call, [&](std::string_view text) {
      std::vector<Candidate> candidates = find_candidates(text, *this, labels);
      std::erase_if(candidates, [&](const Candidate& candidate) {
        return std::ranges::count(labels, candidate.label) == 0;
      });
      std::vector<Mention> found = find_terms(text);
      for (Mention& one : choose(std::move(candidates), threshold)) found.push_back(std::move(one));
      std::ranges::stable_sort(found, {}, &Mention::begin);
      return found;
    });
  }
};

const Registration<RegexNer> registration;

}  // namespace
}  // namespace octavo
