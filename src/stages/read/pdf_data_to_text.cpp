#include "octavo/describe.hpp"
#include "stages/read/page_contents.hpp"

namespace octavo {
namespace {

struct PdfDataToText {
  static auto describe() {
    return Describe<PdfDataToText>(
               "PdfDataToText", Group::read,
               "Read the words of each page's text layer, with boxes in points.")
        .reads<Bytes>("content")
        .writes<Document>("document")
        .frame(Frame::points);
  }

  static Pages pages(const Call& call) {
    return page_contents("PdfDataToText", call, [](const PdfContent& content) {
      return words_document(content.words, {});
    });
  }
};

const Registration<PdfDataToText> registration;

}  // namespace
}  // namespace octavo
