#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "pdf/open.hpp"
#include "pdf/page_image.hpp"
#include "stages/bboxes.hpp"
#include "stages/write/redaction/redactor.hpp"

namespace octavo {
namespace {

using redaction::PagePlan;

/// The first failure in any column, whether or not the stage reads it; "" if there is none.
std::string failure_of(const Call& call) {
  const Row optional{{"boxes", call.optional_input("boxesCol")},
                     {"keep", call.optional_input("keepCol")}};
  for (const std::string_view failure : {call.row().failure(), optional.failure()}) {
    if (!failure.empty()) return std::string(failure);
  }
  return input_failure(call);
}

/// Throws Error, naming the pages, if anything failed in any row.
void require_clean_rows(std::span<const Call> calls) {
  std::vector<int> failed;
  std::string first;
  for (const Call& call : calls) {
    const std::string failure = failure_of(call);
    if (!failure.empty()) failed.push_back(call.page().value_or(0) + 1);
    if (first.empty()) first = failure;
  }
  if (failed.empty()) return;
  fail("Page{} {} failed. {}", failed.size() > 1 ? "s" : "", fmt::join(failed, ", "), first);
}

void add_targets(const Value& column, PagePlan& page) {
  if (const auto* ner = column.get_if<NerOutput>()) {
    for (const Entity& entity : ner->entities) {
      if (entity.boxes.empty()) {
        fail("A {} entity on page {} has no boxes, so its place is unknown.", entity.entity_group,
             page.number + 1);
      }
      page.entities.push_back(entity);
    }
  } else if (const auto* found = column.get_if<DetectorOutput>()) {
    for (const Box& box : found->bboxes) page.marks.push_back({"BOX", {box}});
  }
}

Row report_of(const std::vector<PagePlan>& pages) {
  List redactions;
  List rebuilt;
  List unread;
  for (const PagePlan& page : pages) {
    for (const redaction::Mark& mark : page.marks) {
      for (Box box : redaction::stretches(mark.boxes)) {
        box.text.clear();
        redactions.emplace_back(Row{{"label", mark.label}, {"page", page.number}, {"box", box}});
      }
    }
    if (page.rebuilt) rebuilt.emplace_back(page.number);
    if (page.has_unread_ink) unread.emplace_back(page.number);
  }
  return {{"redactions", redactions}, {"rebuiltPages", rebuilt}, {"unreadPages", unread}};
}

struct Redact : FromFile, PaddleReading {
  std::string boxesCol = "drawn";
  std::string keepCol = "keep";
  std::string reportCol = "report";
  std::string imageCol;

  Redact() { preset = "v6-tiny"; }

  static auto describe() {
    return Describe<Redact>("Redact", Group::write,
                            "Write a new PDF without the entities and boxes, and check it.")
        .reads<Image>("image")
        .reads<Document>("text")
        .reads<NerOutput, DetectorOutput>("ner")
        .and_more()
        .writes<PdfDocument>("pdf")
        .scope(Scope::file)
        .reads_failures()
        .keeps_input(false, false)
        .params_of<FromFile>()
        .param("boxesCol", &Redact::boxesCol,
               "More boxes to black out, such as those a person drew.", {.reads = {Kind::boxes}})
        .param("keepCol", &Redact::keepCol,
               "The boxes of mentions that stay, although the same words go elsewhere.",
               {.reads = {Kind::boxes}})
        .param("reportCol", &Redact::reportCol,
               "For each redaction's label, page and box, and the pages with unread ink.",
               {.writes = Kind::record})
        .param("imageCol", &Redact::imageCol,
               "For the result as an Image, if the input is an image file of one page.",
               {.writes = Kind::image, .advanced = true})
        .params_of<PaddleReading>();
  }

  /// One row, which has either a file that passed every check or no file.
  Outputs gather(std::span<const Call> calls) const {
    try {
      require_clean_rows(calls);
      return {redacted(calls)};
    } catch (const Error& error) {
      return {
          {PdfDocument{.exception = fmt::format("Redact: Nothing was written. {}", error.what())}}};
    }
  }

 private:
  Output redacted(std::span<const Call> calls) const {
    const FilePages file(calls);
    std::vector<PagePlan> pages;
    for (int number = 0; number < file.count(); ++number) {
      const std::optional<std::size_t> row = file.row(number);
      if (!row) fail("Page {} was not read, and every page must be.", number + 1);
      pages.push_back(page_of_row(calls[*row], number, file.page(number)));
    }
    const Bytes pdf = redaction::redact(file, pages, *this);
    Output output{pdf_document(pdf, pages[0].size), {{"reportCol", report_of(pages)}}};
    if (!imageCol.empty() && !file.pdf() && file.count() == 1) {
      const PdfFilePtr result = open_pdf(pdf, "");
      const int resolution = pages[0].image.resolution;
      Image image = page_image(result, 0, result->page(0), resolution > 0 ? resolution : 300);
      image.path = calls[0].path();
      output.extras.set("imageCol", std::move(image));
    }
    return output;
  }

  PagePlan page_of_row(const Call& call, int number, const PdfPage& size) const {
    PagePlan page{&call, number, size, call.input<Image>(), call.input<Document>(1)};
    const double stretch = page.image.width * size.height / (page.image.height * size.width);
    if (!(std::abs(stretch - 1) < 0.02 + 1.0 / std::min(page.image.width, page.image.height))) {
      fail("The image of page {} does not show the whole page.", number + 1);
    }
    for (const Value& column : std::span(call.inputs()).subspan(2)) add_targets(column, page);
    add_targets(call.optional_input("boxesCol"), page);
    if (const Value keep = call.optional_input("keepCol"); !keep.is_null())
      page.keep = bboxes_of(keep);
    return page;
  }
};

const Registration<Redact> registration;

}  // namespace
}  // namespace octavo
