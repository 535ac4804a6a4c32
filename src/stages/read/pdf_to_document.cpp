#include "octavo/describe.hpp"
#include "stages/read/page_contents.hpp"
#include "stages/read/resolution.hpp"

namespace octavo {
namespace {

struct PdfToDocument : Resolution {
  bool splitWords = true;

  static auto describe() {
    return Describe<PdfToDocument>("PdfToDocument", Group::read,
                                   "Read each page's text layer in lines, with boxes in pixels.")
        .reads<Bytes>("content")
        .writes<Document>("document")
        .frame(Frame::page)
        .keeps_input(true, true)
        .params_of<Resolution>()
        .param("splitWords", &PdfToDocument::splitWords,
               "Give a box to each word, and not to each run of words.");
  }

  Pages pages(const Call& call) const {
    return page_contents("PdfToDocument", call, [this](const PdfContent& content) {
      Document document =
          runs_document(content.words, to_pixels(content.page, resolution), splitWords);
      for (Box& box : document.bboxes) box.score *= 0.99;  // As in ScaleDP-TS.
      return document;
    });
  }
};

const Registration<PdfToDocument> registration;

}  // namespace
}  // namespace octavo
