/// Finds what has a shape or a checksum, without a model. Time is linear in the text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/tagging.hpp"

namespace octavo {

struct PatternOptions {
  bool ocrTolerant = true;
  int maxEdits = 1;
  bool validate = true;
  bool useLibraries = true;
  std::string defaultCountry;
  std::vector<std::string> dateLocales{"en"};
  std::vector<std::string> countryLocales{"en", "pl"};
  /// Also finds numbers that run into a word, or have any letter for one digit.
  bool generous = false;
};

struct Candidate : Mention {
  int edits = 0;
  /// A bare run of digits, which could be anything.
  bool bare = false;
  /// It has the shape, but is more often something else, such as a row of a table.
  bool unlikely = false;
};

/// From the highest priority.
const std::vector<std::string>& pattern_labels();
/// The countries whose national phone numbers are known, after "".
std::vector<std::string> phone_countries();
std::vector<std::string> date_locales();

/// Every reading of every place, whatever its score. They overlap, and come in no order. Those
/// whose label is not among `labels` may be left out.
std::vector<Candidate> find_candidates(std::string_view text, const PatternOptions& options,
                                       const std::vector<std::string>& labels = pattern_labels());

/// The best candidates that do not overlap and reach `threshold`, by start.
std::vector<Mention> choose(std::vector<Candidate> candidates, double threshold);

/// What introduces a date of birth, in a pattern's syntax.
extern const std::string_view kBirthWords;

}  // namespace octavo
