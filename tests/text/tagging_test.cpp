#include "text/tagging.hpp"

#include <gmock/gmock.h>

#include "base/utf8.hpp"

namespace octavo {
namespace {

using testing::ElementsAre;

/// The words of `text` for a tokenizer that makes a token of each character, and of no space.
std::vector<std::string> words_of(std::string_view text, int most_tokens = 99) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < text.size();) {
    const auto begin = static_cast<int>(at);
    if (next_code_point(text, at) != ' ') tokens.push_back({0, begin, static_cast<int>(at)});
  }
  std::vector<std::string> words;
  for (const TokenizedWord& word : group_words(text, tokens, false, most_tokens)) {
    words.emplace_back(text.substr(word.begin, word.end - word.begin));
  }
  return words;
}

TEST(Tagging, OuterPunctuationIsNoPartOfAWord) {
  EXPECT_THAT(words_of(" («Jean-Luc»), -- 3.5 a"),
              ElementsAre("(«", "Jean-Luc", "»),", "--", "3.5", "a"));
}

TEST(Tagging, ScriptsWithoutSpacesAreTaggedByTheToken) {
  EXPECT_THAT(words_of("在IBM工作"), ElementsAre("在", "IBM", "工", "作"));
}

TEST(Tagging, AnEndlessWordIsCutAndNotDropped) {
  EXPECT_THAT(words_of("abcdefg", 3), ElementsAre("abc", "def", "g"));
}

TEST(Tagging, AWordKeepsTheAccentThatItsTokenLost) {
  const std::vector<Token> tokens{{0, 0, 4}};
  EXPECT_EQ(group_words("Jose\u0301 x", tokens, true, 9).at(0).end, 6);
}

std::vector<std::string> joined(const std::vector<std::string>& tags) {
  std::vector<Mention> words;
  words.reserve(tags.size());
  for (const std::string& tag : tags) words.push_back({words.size(), words.size() + 1, tag, 1});
  std::vector<std::string> mentions;
  for (const Mention& mention : join_tags(words)) {
    mentions.push_back(mention.label + std::to_string(mention.begin) + std::to_string(mention.end));
  }
  return mentions;
}

TEST(Tagging, ReadsEachScheme) {
  EXPECT_THAT(joined({"I-A", "B-A", "I-A", "I-B", "O", "I-B"}),
              ElementsAre("A01", "A13", "B34", "B56"));
  EXPECT_THAT(joined({"B-A", "L-A", "I-A", "U-A", "B-A", "E-A", "S-A"}),
              ElementsAre("A02", "A23", "A34", "A46", "A67"));
  EXPECT_THAT(joined({"PER", "PER", "O", "X-RAY"}), ElementsAre("PER02", "X-RAY34"));
}

TEST(Tagging, AnEntityScoresTheMeanOfItsWords) {
  const std::vector<Mention> words{{0, 1, "B-A", 0.9}, {2, 3, "I-A", 0.3}, {4, 5, "I-A", 0.3}};
  EXPECT_DOUBLE_EQ(join_tags(words).at(0).score, 0.5);
}

}  // namespace
}  // namespace octavo
