#include "text/box_ranges.hpp"

#include <gmock/gmock.h>

#include <random>

#include "octavo/error.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"
#include "text/layout.hpp"
#include "text/lines.hpp"

namespace octavo {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Box word(std::string text, int column, int line = 0) {
  return {std::move(text), 1, 60 * column, 30 * line, 50, 20};
}

std::vector<Box> in_text_order(const Document& document) {
  return BoxRanges(document).boxes(0, document.text.size());
}

TEST(BoxRanges, GivesExactlyTheBoxesThatOwnTheBytes) {
  std::mt19937 random(1);
  const std::vector<std::string> words{"a", "an", "Anna", "é", "合計", "New York", " ", ""};
  std::vector<Box> boxes(40);
  for (int i = 0; i < 40; ++i) boxes[i] = word(words[random() % words.size()], i % 8, i / 8);
  std::ranges::shuffle(boxes, random);
  for (const Document& document : {plain_document(boxes), formatted_document(boxes)}) {
    const BoxRanges ranges(document);
    for (const BoxRange& range : ranges.all()) {
      EXPECT_EQ(document.text.substr(range.start, range.end - range.start),
                document.bboxes[range.box].text);
    }
    for (int i = 0; i < 200; ++i) {
      const std::size_t start = random() % document.text.size();
      const std::size_t end = start + 1 + random() % 12;
      std::vector<Box> expected;
      for (const BoxRange& range : ranges.all()) {
        if (range.start < end && start < range.end) expected.push_back(document.bboxes[range.box]);
      }
      EXPECT_EQ(ranges.boxes(start, end), expected);
    }
  }
}

TEST(BoxRanges, RealignsTheDocumentsThatScaleDpMakes) {
  const Value goldens = test::read_json("tests/goldens/formatted_text.json");
  for (const Value& page : goldens["tesseract_pages"].get<List>()) {
    // ScaleDP leaves the boxes sorted by their tops.
    const Document theirs{.text = page["results"]["0"]["expected"].get<std::string>(),
                          .bboxes = test::golden_boxes(page["boxes"])};
    const double tolerance = typical_height(theirs.bboxes) / 3.0;
    EXPECT_EQ(in_text_order(theirs), formatted_document(theirs.bboxes, tolerance).bboxes);
  }
}

TEST(BoxRanges, AShortWordDoesNotClaimPartOfALongerOne) {
  const Document document{.text = "Anna, An", .bboxes = {word("An", 0), word("Anna", 1)}};
  EXPECT_THAT(in_text_order(document), ElementsAre(word("Anna", 1), word("An", 0)));
}

TEST(BoxRanges, TellsNamesakesApartByTheirPlaces) {
  const Document document{
      .text = "Ann Lee: Bob Lee",
      .bboxes = {word("Lee", 3), word("Bob", 2), word("Lee", 1), word("Ann", 0)}};
  EXPECT_THAT(in_text_order(document),
              ElementsAre(word("Ann", 0), word("Lee", 1), word("Bob", 2), word("Lee", 3)));
}

TEST(BoxRanges, RejectsWhatItCannotPlace) {
  const auto rejects = [](const Document& document, const char* fault) {
    EXPECT_THAT([&] { in_text_order(document); }, ThrowsMessage<Error>(HasSubstr(fault)));
  };
  rejects({.text = "Ann", .bboxes = {word("Ann", 0), word("Lee", 1)}}, "is missing");
  rejects({.text = "Lee and Lee", .bboxes = {word("Lee", 2)}}, "more often");
  // The text goes down the columns, and the list follows neither them nor the rows.
  rejects({.text = "a x x b",
           .bboxes = {word("b", 1, 2), word("x", 1, 0), word("x", 0, 2), word("a", 0, 1)}},
          "several times");
}

TEST(BoxRanges, ATextWithoutBoxesHasNone) {
  EXPECT_THAT(in_text_order({.text = "Ann"}), ElementsAre());
}

}  // namespace
}  // namespace octavo
