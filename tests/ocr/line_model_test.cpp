#include "ocr/line_model.hpp"

#include <gmock/gmock.h>

#include "ocr/line_words.hpp"
#include "octavo/error.hpp"
#include "ports/models.hpp"
#include "support/pages.hpp"

namespace octavo {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string text_of(const std::vector<Glyph>& glyphs) {
  std::string text;
  for (const Glyph& glyph : glyphs) (text += glyph.spaced ? " " : "") += glyph.text;
  return text;
}

TEST(Dictionary, KeepsEntriesAsWritten) {
  EXPECT_THAT(
      read_dictionary("Hpi:\n  a: &id [1, 3]\n  b: *id\nPostProcess:\n  character_dict:\n"
                      "  - ''''\n  - \\\n  - 0\n  - '#'\n  - \"\\u00e9\"\n  - ~\nNext: [x]\n"),
      ElementsAre("'", "\\", "0", "#", "é", "~"));
  EXPECT_THAT([] { read_dictionary("a: [1]"); },
              ThrowsMessage<Error>(HasSubstr("no character_dict")));
  EXPECT_THAT([] { read_dictionary("a: 'b"); }, ThrowsMessage<Error>(HasSubstr("is not YAML")));
}

TEST(DecodeSteps, DropsRepeatsAndBlanksButNotDoubleLetters) {
  const std::vector<std::string> dictionary{"a", "b"};
  std::vector<LineStep> steps;
  for (const int best : {0, 1, 1, 0, 1, 3, 3, 2}) steps.push_back({best, 0, 1, 0, 0});
  const std::vector<Glyph> glyphs = decode_steps(steps, dictionary);
  EXPECT_EQ(text_of(glyphs), "aa b");
  EXPECT_DOUBLE_EQ(glyphs[0].centre, 2.0 / 8);
}

TEST(DecodeSteps, DoubtsAGlyphBesideOneThatWasNearlyRead) {
  const std::vector<std::string> dictionary{"a", "b"};
  const LineStep a{1, 0, 1, 0, 0};
  EXPECT_EQ(decode_steps(std::vector{a, {0, 2, 0.75, 0.25}}, dictionary).at(0).doubt, 0.25);
  EXPECT_EQ(decode_steps(std::vector{a, {0, 1, 0.75, 0.25}}, dictionary).at(0).doubt, 0);
}

struct TinyRecognizer : testing::Test {
  const std::string name = "PaddlePaddle/PP-OCRv6_tiny_rec_onnx";
  const Bytes onnx = model_file(name, "inference.onnx");
  const Bytes settings = model_file(name, "inference.yml").load();
};

TEST_F(TinyRecognizer, FindsALoneRareCharacterAmongCommonOnes) {
  test::Page page({400, kLineHeight});
  page.write("Wang", {90, 24});
  page.write("Li Ming", {310, 24});
  // The font has no ideographs, but this one is four bars.
  for (const Bounds bar :
       {Bounds{178, 8, 208, 11}, {181, 22, 205, 25}, {176, 37, 210, 40}, {191, 8, 195, 40}}) {
    for (int y = bar.top; y < bar.bottom; ++y) {
      std::fill_n(page.pixels().row(y) + static_cast<int>(bar.left), static_cast<int>(bar.width()),
                  0);
    }
  }
  const LineModel model(onnx, read_dictionary(settings.view()), -1);
  EXPECT_THAT(text_of(model.read(page.pixels())), testing::ContainsRegex("Wang ?王 ?Li ?Ming"));
  EXPECT_THAT(text_of(model.read(page.pixels(), false)),
              testing::AllOf(HasSubstr("Wang"), testing::Not(HasSubstr("王"))));
}

TEST_F(TinyRecognizer, GivesRightToLeftWordsInLogicalOrder) {
  std::vector<std::string> dictionary = read_dictionary(settings.view());
  for (const auto& [latin, hebrew] : {std::pair{"a", "א"}, {"b", "ב"}, {"d", "ד"}}) {
    *std::ranges::find(dictionary, latin) = hebrew;
  }
  auto model = std::make_shared<LineModel>(onnx, dictionary, -1);
  const WordReader reader{.model = model, .checker = [&] { return model; }};
  test::Page page(line_size(300, 48));
  page.write("bad 2.5ab x7", {150, 30});
  const LineReading reading = reader.read(page.pixels()).finish();
  ASSERT_EQ(reading.words.size(), 3);
  EXPECT_EQ(reading.words[0].text, std::string("ד") + "א" + "ב");
  EXPECT_EQ(reading.words[1].text, std::string("ב") + "א" + "2.5");
  EXPECT_EQ(reading.words[2].text, "x7");
}

TEST_F(TinyRecognizer, RefusesAnotherModelsDictionary) {
  EXPECT_THAT(
      [&] { LineModel(onnx, {"a", "b"}, -1); },
      ThrowsMessage<Error>(HasSubstr("6904 characters apart, but its inference.yml lists 2")));
}

}  // namespace
}  // namespace octavo
