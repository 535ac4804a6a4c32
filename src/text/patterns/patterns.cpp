#include "text/patterns/patterns.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "text/patterns/scan.hpp"

namespace octavo {
namespace {

/// Takes in turn each candidate that overlaps none taken before.
std::vector<Candidate> first_come(std::vector<Candidate> candidates) {
  std::vector<bool> taken;
  std::vector<Candidate> chosen;
  for (Candidate& one : candidates) {
    taken.resize(std::max(taken.size(), one.end));
    const auto begin = taken.begin() + static_cast<std::ptrdiff_t>(one.begin);
    const auto end = taken.begin() + static_cast<std::ptrdiff_t>(one.end);
    if (std::find(begin, end, true) != end) continue;
    std::fill(begin, end, true);
    chosen.push_back(std::move(one));
  }
  return chosen;
}

}  // namespace

const std::vector<std::string>& pattern_labels() {
  static const std::vector<std::string> labels{
      "EMAIL", "URL",          "IBAN",      "CREDIT_CARD", "PESEL",    "SSN",     "BIRTH_DATE",
      "DATE",  "BANK_ACCOUNT", "ID_NUMBER", "ADDRESS",     "ZIP_CODE", "COUNTRY", "PHONE"};
  return labels;
}

std::vector<Candidate> find_candidates(std::string_view text, const PatternOptions& options,
                                       const std::vector<std::string>& labels) {
  patterns::Scan scan(text, options);
  patterns::find_shapes(scan, labels);
  patterns::find_ibans(scan);
  patterns::find_numbers(scan);
  patterns::find_dates(scan);
  patterns::find_countries(scan);
  for (Candidate& one : scan.found) {
    one.begin = scan.origin[one.begin];
    one.end = scan.origin[one.end];
  }
  return std::move(scan.found);
}

std::vector<Mention> choose(std::vector<Candidate> candidates, double threshold) {
  // A distinctive shape blocks lower labels even if it scores too low itself.
  std::erase_if(candidates, [&](const Candidate& c) { return c.bare && c.score < threshold; });
  std::ranges::stable_sort(candidates, {}, [](const Candidate& c) {
    return std::tuple(std::string_view(c.label), -c.score, c.begin - c.end, c.begin);
  });
  const std::vector<std::string>& labels = pattern_labels();
  std::vector<Candidate> best;
  for (auto first = candidates.begin(); first != candidates.end();) {
    const auto last = std::find_if(first, candidates.end(),
                                   [&](const Candidate& c) { return c.label != first->label; });
    for (Candidate& one : first_come({first, last})) best.push_back(std::move(one));
    first = last;
  }
  std::ranges::stable_sort(best, {}, [&](const Candidate& c) {
    return std::pair(c.edits > 0, std::ranges::find(labels, c.label));
  });
  std::vector<Mention> chosen;
  for (Candidate& one : first_come(std::move(best))) {
    if (one.score >= threshold) chosen.push_back(std::move(one));
  }
  std::ranges::stable_sort(chosen, {}, &Mention::begin);
  return chosen;
}

}  // namespace octavo
