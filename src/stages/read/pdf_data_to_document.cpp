#include "octavo/describe.hpp"
#include "stages/read/page_contents.hpp"
#include "stages/read/resolution.hpp"

namespace octavo {
namespace {

struct PdfDataToDocument : Resolution {
  static auto describe() {
    return Describe<PdfDataToDocument>(
               "PdfDataToDocument", Group::read,
               "Read the words of each page's text layer, with boxes in pixels.")
        .reads<Bytes>("content")
        .writes<Document>("document")
        .frame(Frame::page)
        .params_of<Resolution>();
  }

  Pages pages(const Call& call) const {
    return page_contents("PdfDataToDocument", call, [this](const PdfContent& content) {
      return words_document(content.words, to_pixels(content.page, resolution));
    });
  }
};

const Registration<PdfDataToDocument> registration;

}  // namespace
}  // namespace octavo
