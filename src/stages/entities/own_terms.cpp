#include "stages/entities/own_terms.hpp"

#include "base/fail.hpp"
#include "text/likeness.hpp"

namespace octavo {

void OwnTerms::prepare_terms() {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (folded(terms[i]).empty()) fail("Term {} has no letter or digit. Use `patterns`.", i + 1);
    phrases_.add(terms[i]);
  }
  static const Regex label(R"(^[A-Z][A-Z\d_]*=)");
  for (const std::string& pattern : patterns) {
    const std::size_t start = label.find_all(pattern).empty() ? 0 : pattern.find('=') + 1;
    compiled_.push_back(
        {start == 0 ? "PATTERN" : pattern.substr(0, start - 1), Regex(pattern.substr(start))});
  }
}

std::vector<Mention> OwnTerms::find_terms(std::string_view text) const {
  std::vector<Mention> found;
  for (const Phrases::Match& match : phrases_.find(text)) {
    found.push_back({match.begin, match.end, "TERM", 1});
  }
  for (const auto& [label, pattern] : compiled_) {
    for (const auto [begin, end] : pattern.find_all(text)) found.push_back({begin, end, label, 1});
  }
  return found;
}

}  // namespace octavo
