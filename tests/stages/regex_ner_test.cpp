#include <gmock/gmock.h>

#include <random>

#include "octavo/error.hpp"
#include "support/entities.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<Entity> entities(const std::string& text, const Row& options = {}) {
  const NerOutput output = find_entities(Stage("RegexNer", options), {.text = text});
  EXPECT_EQ(output.exception, "");
  return output.entities;
}

std::vector<std::string> found(const std::string& text, const Row& options = {}) {
  std::vector<std::string> lines;
  for (const Entity& one : entities(text, options))
    lines.push_back(one.entity_group + " " + one.word);
  return lines;
}

struct Case {
  const char* before;
  const char* word;
  const char* label;
  double score;
};

void expect_each(std::initializer_list<Case> cases, const Row& options) {
  for (const auto& [before, word, label, score] : cases) {
    const std::string text = std::string(before) + word + ", é";
    ASSERT_THAT(found(text, options), ElementsAre(std::string(label) + " " + word));
    EXPECT_NEAR(entities(text, options)[0].score, score, 1e-9) << word;
  }
}

TEST(RegexNer, ScoresEachShapeByItsCheck) {
  expect_each({{"é ", "ann.lee+x@mail.example.org", "EMAIL", 0.95},
               {"to ", "ann @ example .org", "EMAIL", 0.75},
               {"to ", "ann©example.org", "EMAIL", 0.75},
               {"(", "https://example.org/a?b=1", "URL", 0.95},
               {"at ", "example.org/a", "URL", 0.75},
               {"at ", "example.org", "URL", 0.6},
               {"", "GB82 WEST 1234 5698 7654 32", "IBAN", 0.95},
               {"", "GB82 WEST 1234 5698 7654 33", "IBAN", 0.55},
               {"", "61 1090 1014 0000 0712 1981 2874", "IBAN", 0.9},
               {"", "4111 1111 1111 1111", "CREDIT_CARD", 0.95},
               {"", "3782 822463 10005", "CREDIT_CARD", 0.95},
               {"", "4111-1111-1111-1112", "CREDIT_CARD", 0.55},
               {"", "44051401359", "PESEL", 0.95},
               {"", "123-45-6789", "SSN", 0.9},
               {"", "123–45–6789", "SSN", 0.9},
               {"", "29.02.2024", "DATE", 0.9},
               {"", "29.02.2023", "DATE", 0.55},
               {"", "March 3rd, 1999", "DATE", 0.9},
               {"", "3 października 1999", "DATE", 0.9},
               {"in ", "May 2020", "DATE", 0.8},
               {"", "05/2020", "DATE", 0.7},
               {"ZIP: ", "02139", "ZIP_CODE", 0.9},
               {"MA ", "02139", "ZIP_CODE", 0.85},
               {"", "SW1A 1AA", "ZIP_CODE", 0.75},
               {"in ", "New Zealand", "COUNTRY", 0.75},
               {"Nationality: ", "PL", "COUNTRY", 0.85},
               {"", "+48 601 234 567", "PHONE", 0.95},
               {"", "(617) 555-0142", "PHONE", 0.7}},
              {});
}

TEST(RegexNer, ForgivesWhatOcrDoes) {
  expect_each({{"", "4111 1l11 11I1 1111", "CREDIT_CARD", 0.95 * 0.95},
               {"", "4111 11'11 1111 1111", "CREDIT_CARD", 0.95 * 0.85},
               {"", "4111 1*11 1111 1111", "CREDIT_CARD", 0.7 * 0.85},
               {"", "4111 1111\n1111 1111", "CREDIT_CARD", 0.95},
               {"", "GB82 WEST 1234 S698 7654 32", "IBAN", 0.95 * 0.95}},
              {{"labels", List{"CREDIT_CARD", "IBAN"}}});
  EXPECT_THAT(found("4111 1l11 1111 1111", {{"ocrTolerant", false}, {"labels", "CREDIT_CARD"}}),
              IsEmpty());
}

TEST(RegexNer, FindsWhatRedactionNeeds) {
  expect_each({{"at ", "12 Elm Street, Apt. 4, Salem, MA 01970", "ADDRESS", 0.85},
               {"", "Hauptstraße 5\n10115 Berlin", "ADDRESS", 0.85},
               {"Seen 01/02/2020. Born on ", "3 May 1980", "BIRTH_DATE", 0.9},
               {"As OCR reads it, bom on ", "3 May 1980", "BIRTH_DATE", 0.9},
               {"Passport no. ", "C03005988", "ID_NUMBER", 0.8},
               {"Account number: ", "12-345678", "BANK_ACCOUNT", 0.8}},
              {{"labels", List{"ADDRESS", "BIRTH_DATE", "ID_NUMBER", "BANK_ACCOUNT"}}});
}

TEST(RegexNer, LeavesOrdinaryTextAlone) {
  EXPECT_THAT(
      found("Pay 1,250.00 for 12345 boxes; order 123456789, part A4111111111111111, AND Chad."),
      IsEmpty());
}

TEST(RegexNer, TakesTheUsersTermsAsTextAndPatternsAsPatterns) {
  const Row options{{"labels", List{}},
                    {"terms", List{"Zoë (a.k.a. Z)", "acme", "東京"}},
                    {"patterns", List{R"(CASE=K-\d+)"}}};
  EXPECT_THAT(found("ZOE a.k.a.\nZ of AC-\nME, not acmeist or ac me: K-12 在東京都", options),
              ElementsAre("TERM ZOE a.k.a.\nZ", "TERM AC-\nME", "CASE K-12", "TERM 東京"));
  EXPECT_THROW(Stage("RegexNer", {{"patterns", "("}}), ConfigError);
  EXPECT_THROW(Stage("RegexNer", {{"terms", "--"}}), ConfigError);
}

TEST(RegexNer, FollowsAPatternThatBacktracksFar) {
  const std::string text(20'000, 'a');
  EXPECT_THAT(found(text, {{"labels", List{}}, {"patterns", List{"(a|ab)+"}}}),
              ElementsAre("PATTERN " + text));
}

TEST(RegexNer, GivesWholeCharactersOfAnyText) {
  const std::vector<std::string> pieces{"1", "42", "4111", " ", "-", ".",  "/",   "\n", "é",   "–",
                                        "@", "O",  "*",    "+", "(", "年", "May", "DE", "\xFF"};
  std::mt19937 random(7);
  for (int round = 0; round < 100; ++round) {
    std::string text;
    while (text.size() < 200) text += pieces[random() % (round % 2 == 0 ? pieces.size() : 6)];
    for (const Entity& entity : entities(text, {{"threshold", 0}, {"maxEdits", 3}})) {
      EXPECT_EQ(entity.word, text.substr(entity.start, entity.end - entity.start));
      EXPECT_NE(text[entity.end] & 0xC0, 0x80);
    }
  }
}

}  // namespace
}  // namespace octavo::test
