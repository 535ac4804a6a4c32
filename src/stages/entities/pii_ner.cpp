#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "geometry/box.hpp"
#include "octavo/describe.hpp"
#include "stages/entities/mentions.hpp"
#include "stages/entities/own_terms.hpp"
#include "stages/entities/tagger.hpp"
#include "text/box_ranges.hpp"
#include "text/names.hpp"
#include "text/patterns/patterns.hpp"

namespace octavo {
namespace {

std::vector<std::string> all_labels() {
  std::vector<std::string> labels{"PERSON", "ORGANIZATION", "LOCATION", "TERM"};
  labels.insert(labels.end(), pattern_labels().begin(), pattern_labels().end());
  return labels;
}

/// In a form or a table, a word about birth labels the date to its right, or else those below it,
/// however far apart they are in the text.
std::vector<Candidate> placed_birth_dates(const Document& document,
                                          const std::vector<Candidate>& candidates) {
  constexpr std::size_t kMostCues = 100;  // A page with more has each beside its date.
  static const Regex words(kBirthWords);
  std::vector<Regex::Match> cues = words.find_all(document.text);
  cues.resize(std::min(cues.size(), kMostCues));
  const BoxRanges ranges(document);
  std::vector<Candidate> found;
  for (const Regex::Match cue : cues) {
    const std::vector<Box> label = ranges.boxes(cue.begin, cue.end);
    if (label.empty()) continue;
    const Rect frame = rect_of(label.size() > 1 ? merged(label[0], label.back()) : label[0]);
    const Affine to_label = frame.to_page().inverse();
    std::vector<const Candidate*> below;
    std::pair<double, const Candidate*> beside{INFINITY, nullptr};
    for (const Candidate& date : candidates) {
      const auto owners = ranges.overlapping(date.begin, date.end);
      if (date.label != "DATE" || date.unlikely || owners.empty()) continue;
      const Bounds at = bounds_of(to_label(corners(document.bboxes[owners[0].box])));
      const double reach = frame.width / 2 + 2 * frame.height;
      if (std::abs(at.top + at.bottom) < 1.5 * frame.height && at.right > 0) {
        if (at.left < beside.first) beside = {at.left, &date};
      } else if (at.top > 0 && at.left < reach && at.right > -reach) {
        below.push_back(&date);
      }
    }
    for (const Candidate* date : beside.second != nullptr ? std::vector{beside.second} : below) {
      found.push_back({{date->begin, date->end, "BIRTH_DATE", date->score}});
    }
  }
  return found;
}

/// Leaves out only what better mentions cover completely.
std::vector<Mention> without_repeats(std::vector<Mention> mentions, std::string_view text) {
  std::ranges::stable_sort(mentions, {}, [](const Mention& m) {
    return std::tuple(m.label != "PERSON" ? -m.score : 0, m.begin - m.end);
  });
  std::vector<bool> covered(text.size());
  std::erase_if(mentions, [&](const Mention& mention) {
    bool adds = false;
    for (std::size_t i = mention.begin; i < mention.end; ++i) {
      adds |= !covered[i] && text[i] != ' ' && text[i] != '\n';
      covered[i] = true;
    }
    return !adds;
  });
  std::ranges::stable_sort(mentions, {}, &Mention::begin);
  return mentions;
}

struct PiiNer : OwnTerms, TaggerModel {
  std::vector<std::string> labels{"PERSON", "ADDRESS", "EMAIL",        "BIRTH_DATE",
                                  "PHONE",  "IBAN",    "BANK_ACCOUNT", "CREDIT_CARD",
                                  "SSN",    "PESEL",   "ID_NUMBER"};

  static auto describe() {
    return Describe<PiiNer>(
               "PiiNer", Group::entities,
               "Find personal data by a model and by patterns. In doubt, it takes more.")
        .reads<Document>("text")
        .writes<NerOutput>("ner")
        .keeps_input(true, true)
        .param("labels", &PiiNer::labels,
               "What to find. `terms` and `patterns` are always found: TERM alone adds nothing.",
               {.choices = all_labels()})
        .params_of<OwnTerms>()
        .params_of<TaggerModel>();
  }

  void prepare() { prepare_terms(); }

  NerOutput apply(const Call& call) const {
    return EntityFinder().entities(call, [&](std::string_view text) {
      std::vector<Mention> found = by_patterns(call.input<Document>());
      if (wants("PERSON") || wants("ORGANIZATION") || wants("LOCATION")) {
        const auto names = find_names(text, [&](std::string_view part) { return tag(call, part); });
        found.insert(found.end(), names.begin(), names.end());
      }
      std::erase_if(found, [&](const Mention& mention) { return !wants(mention.label); });
      for (Mention& term : find_terms(text)) found.push_back(std::move(term));
      return without_repeats(std::move(found), text);
    });
  }

 private:
  bool wants(std::string_view label) const { return std::ranges::count(labels, label) > 0; }

  /// A failed checksum is no reason to keep a number: OCR may have misread it.
  static std::vector<Mention> by_patterns(const Document& document) {
    const std::vector<Candidate> candidates =
        find_candidates(document.text, {.dateLocales = date_locales(), .generous = true});
    std::vector<bool> in_date(document.text.size());
    for (const Candidate& one : candidates) {
      if (one.label != "DATE" || one.unlikely) continue;
      for (std::size_t i = one.begin; i < one.end; ++i) in_date[i] = true;
    }
    std::vector<Mention> found;
    for (const Candidate& one : candidates) {
      const bool dated = one.label == "PHONE" && (in_date[one.begin] || in_date[one.end - 1]);
      if (!one.unlikely && !dated) found.push_back(one);
    }
    for (const Candidate& date : placed_birth_dates(document, candidates)) found.push_back(date);
    return found;
  }
};

const Registration<PiiNer> registration;

}  // namespace
}  // namespace octavo
