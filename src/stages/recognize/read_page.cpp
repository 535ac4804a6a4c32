#include "stages/format.hpp"
#include "stages/reading/page_reader.hpp"

namespace octavo {
namespace {

struct ReadPage : PaddleReading, Format {
  ReadPage() { preset = "v6-mixed"; }

  static auto describe() {
    return Describe<ReadPage>(
               "ReadPage", Group::recognize,
               "Read a page by its text layer where that is sound, and by OCR elsewhere.")
        .reads<Image>("image")
        .writes<Document>("text")
        .params_of<PaddleReading>()
        .params_of<Format>();
  }

  Document apply(const Call& call) const {
    Document page = read_page(call, *this, call.input<Image>());
    if (!keepFormatting) return page;
    Document formatted = document(std::move(page.bboxes), page.type);
    formatted.exception = page.exception;
    return formatted;
  }
};

const Registration<ReadPage> registration;

}  // namespace
}  // namespace octavo
