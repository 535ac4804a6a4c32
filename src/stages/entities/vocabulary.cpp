#include "stages/entities/vocabulary.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/utf8.hpp"
#include "text/characters.hpp"
#include "text/likeness.hpp"
#include "text/regex.hpp"

namespace octavo {
namespace {

bool names_a_person(std::string_view label) {
  return std::ranges::count(std::array{U"per", U"person", U"name", U"personname"}, folded(label)) >
         0;
}

}  // namespace

void Vocabulary::add(const Entity& entity) {
  add_phrase(entity.word, entity);
  if (!options_.name_parts || !names_a_person(entity.entity_group)) return;
  static const Regex part(
      R"(\b(?!(?i:mrs|miss|prof|van|von|der|del|the|and)\b)\p{Lu}[\p{L}\p{M}'’]+)");
  for (const auto [begin, end] : part.find_all(entity.word)) {
    if (end - begin < entity.word.size())
      add_phrase(entity.word.substr(begin, end - begin), entity);
  }
}

void Vocabulary::add_phrase(std::string_view phrase, const Entity& entity) {
  const std::u32string letters = folded(phrase);
  if (letters.empty() ||
      letters.size() + std::ranges::count_if(letters, is_ideograph) < options_.min_length) {
    return;
  }
  const std::size_t number = phrases_.add(phrase);
  entries_.resize(phrases_.size());
  Entry& entry = entries_[number];
  std::size_t start = 0;
  entry.in_lower_case |= !options_.mind_capitals || is_lower_case(next_code_point(phrase, start)) ||
                         phrase.find_first_of(" \n@0123456789") != std::string_view::npos;
  Evidence& evidence = entry.labels[entity.entity_group];
  evidence = {std::max(evidence.score, entity.score), evidence.count + 1};
}

std::vector<Mention> Vocabulary::find(std::string_view text, bool all_labels) const {
  std::vector<Phrases::Match> matches = phrases_.find(text);
  std::ranges::sort(matches, {}, [](const auto& m) { return std::pair(m.begin, ~m.end); });
  std::vector<Mention> found;
  for (const Phrases::Match& match : matches) {
    const Entry& entry = entries_[match.phrase];
    if (match.lower_case && !entry.in_lower_case) continue;
    if (!found.empty() && match.end <= found.back().end) continue;
    const auto best = std::ranges::max_element(entry.labels, {}, [](const auto& label) {
      return std::pair(label.second.score, label.second.count);
    });
    for (const auto& [label, evidence] : entry.labels) {
      if (all_labels || label == best->first) {
        found.push_back({match.begin, match.end, label, evidence.score});
      }
    }
  }
  return found;
}

}  // namespace octavo
