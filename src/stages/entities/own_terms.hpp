#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "octavo/spec.hpp"
#include "text/phrases.hpp"
#include "text/regex.hpp"
#include "text/tagging.hpp"

namespace octavo {

/// The user's own words and patterns. A stage that inherits these calls `prepare_terms`.
struct OwnTerms {
  std::vector<std::string> terms;
  std::vector<std::string> patterns;

  static void params(auto& describe) {
    describe
        .param("terms", &OwnTerms::terms,
               "Words or phrases to find as TERM, whatever their case, accents or line breaks.")
        .param("patterns", &OwnTerms::patterns,
               "Regular expressions (PCRE2) to find as PATTERN, or written as LABEL=expression.");
  }

  /// Throws Error for a term that could never be found, or a malformed pattern.
  void prepare_terms();
  /// They may overlap.
  std::vector<Mention> find_terms(std::string_view text) const;

 private:
  struct Labelled {
    std::string label;
    Regex pattern;
  };

  Phrases phrases_;
  std::vector<Labelled> compiled_;
};

}  // namespace octavo
